//go:build !unix

package mcpserve

import "io"

func polled(in io.Reader) (_ io.Reader, restore func()) { return in, func() {} }
