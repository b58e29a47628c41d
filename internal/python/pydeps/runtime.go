package pydeps

// Runtime is what a framework needs around it.
type Runtime struct {
	// Packages go into an environment that we build, unless the toolkit lists them itself. One with a "<" always does.
	Packages []string
	// Skipped are packages that are never installed, even if the toolkit lists them.
	Skipped []string
	// Python is the range of versions in which its tools can run, and Preferred the range that it uses itself. Either may
	// be "".
	Python, Preferred string
	// Environment holds variables that it always gets.
	Environment map[string]string
	// Placeholders are the keys that its libraries read unseen. In mock mode, those that the toolkit does not know get
	// one.
	Placeholders []string
}
