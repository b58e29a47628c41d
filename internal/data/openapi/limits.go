package openapi

import (
	"time"

	"toolkit/internal/base/bounded"
)

// Limits on a document together with the files that it refers to.
const (
	maxBytes  = 64 << 20
	maxValues = bounded.MaxValues
	maxFiles  = 10_000
	// maxOperations and maxObjects bound the work, since many places may refer to one large definition. An object is
	// a parameter, a response, a media type, a schema or the like, each time that it is read.
	maxOperations = 50_000
	maxObjects    = 750_000
	// itemsPerObject is how many items of a plain list, such as an enum, count as one object.
	itemsPerObject = 4
	// maxDownloadTime is for one file, and maxTotalDownloadTime for all.
	maxDownloadTime      = time.Minute
	maxTotalDownloadTime = 10 * time.Minute
)

// Limits on one file or one reference.
const (
	maxDepth = 200
	// maxExpandedValues and maxExpandedBytes count what a YAML alias stands for each time that it is used.
	maxExpandedValues = 2 * maxValues
	maxExpandedBytes  = 2 * maxBytes
	// maxHops is for a reference that leads straight to another.
	maxHops      = 100
	maxRedirects = 10
	// maxServerLength is for a server's URL, with its variables filled in.
	maxServerLength = 8 << 10
)
