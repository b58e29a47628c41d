// Package templates holds the files that new and add write.
package templates

import "embed"

// Files has a "common" folder for every toolkit and one folder for each framework. In those,
// "base" is always written, "sample" unless the toolkit is empty, and tool.py.tmpl by add.
// export.py.tmpl and the folders called export are for "toolkit export".
// Files that end in .tmpl are Go templates with [[ ]] as delimiters, and can use those in common/parts.
// A framework whose tools are functions needs only "weather function file" and "documented function" from there.
// PACKAGE in a path is the toolkit's name as a Python identifier. The layout may change.
//
//go:embed all:*/*
var Files embed.FS
