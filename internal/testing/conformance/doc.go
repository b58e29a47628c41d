// Package conformance holds the tests that compare our reading and running of tools with the real frameworks.
//
// Each folder of testdata is a toolkit, with the framework's own answers for it in definitions.json and
// calls.json. The ordinary tests hold us to those files. With -tags conformance the frameworks are asked
// again, about those and about their built-in tools, and -update rewrites the files.
package conformance
