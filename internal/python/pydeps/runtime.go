package pydeps

// Runtime is what a framework needs in order to run a tool.
type Runtime struct {
	// Packages are added to a cached environment unless the toolkit lists them. One with a "<" is always added.
	Packages []string
	// Skipped are packages that are never installed, even if the toolkit lists them.
	Skipped []string
	// Python is the range of versions that its tools run on, and Preferred the range to try first. Either may be "".
	Python, Preferred string
	// Environment holds variables that are set for every call.
	Environment map[string]string
	// Placeholders are config keys that its libraries read. Mock mode makes up a value for any that the toolkit lacks.
	Placeholders []string
}
