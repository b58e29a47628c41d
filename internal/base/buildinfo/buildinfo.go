// Package buildinfo holds what a release stamps into the binary.
package buildinfo

var (
	// Version is the product's version, without a leading "v".
	Version = "0.1.0"
	// Source is the URL of the repository whose releases hold the binary. Other builds leave it empty.
	Source = ""
)
