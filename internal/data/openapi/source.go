package openapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"toolkit/internal/base/fault"
)

// source gives a document's files, and none from outside its folder or its origin.
type source struct {
	// name is for messages. It has no credentials and no query.
	name string
	// address is what references are relative to. For a local file it is only the file's name, escaped.
	address *url.URL
	// folder is the real folder of a local file. It is "" for a URL or a pipe.
	folder string
	// user has the credentials of a URL, which are sent only to its origin.
	user *url.Userinfo

	bytes        int
	downloadTime time.Duration
}

var errTooLarge = fmt.Errorf("the document is larger than the limit of %d MB", maxBytes>>20)

func openSource(ctx context.Context, name string) (*source, []byte, error) {
	scheme, _, isURL := strings.Cut(name, "://")
	if isURL && !strings.ContainsAny(scheme, `/\`) {
		return openURL(ctx, name)
	}
	s := &source{name: name}
	data, err := s.readMain()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fault.New(fault.Usage,
			"%s does not exist\nGive the path of an OpenAPI document, or a URL that starts with https://.", name)
	case err != nil:
		return nil, nil, fault.New(fault.Usage, "cannot read %s: %v", name, withoutPath(err))
	}
	return s, data, nil
}

func (s *source) isRemote() bool { return s.address.Host != "" }

func (s *source) readMain() ([]byte, error) {
	info, err := os.Stat(s.name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fault.New(fault.Usage, "it is a folder\nGive the document in it, such as openapi.yaml.")
	}
	s.address = &url.URL{Path: filepath.Base(s.name)}
	if path, err := filepath.EvalSymlinks(s.name); err == nil && info.Mode().IsRegular() {
		s.address.Path = filepath.Base(path)
		s.folder, _ = filepath.Abs(filepath.Dir(path))
		s.folder, _ = filepath.EvalSymlinks(s.folder)
	}
	file, err := os.Open(s.name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return s.readAll(file, info.Size())
}

// readAll reads within what is left of maxBytes. The size is the one expected, or less than 1 if none is known.
func (s *source) readAll(from io.Reader, size int64) ([]byte, error) {
	left := int64(maxBytes - s.bytes)
	if size > left {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(from, left+1))
	s.bytes += len(data)
	if s.bytes > maxBytes {
		return nil, errTooLarge
	}
	return data, err
}

// locate gives the address of the file that a reference names, or the reason to refuse it. It opens nothing.
func (s *source) locate(from, ref *url.URL) (*url.URL, error) {
	if s.isRemote() {
		address := from.ResolveReference(ref)
		if !sameOrigin(address, s.address) {
			return nil, errors.New("it is outside the document's origin")
		}
		address.User = nil
		return address, nil
	}
	name := strings.ReplaceAll(ref.Path, `\`, "/")
	switch {
	case ref.Scheme != "" || ref.Host != "" || strings.HasPrefix(name, "/"):
		return nil, errOutsideFolder
	case s.folder == "":
		return nil, errors.New("a document from a pipe has no folder")
	}
	name, err := s.within(filepath.Join(s.folder, filepath.Dir(from.Path), name))
	return &url.URL{Path: filepath.ToSlash(name)}, err
}

var errOutsideFolder = errors.New("it is outside the document's folder")

// within makes a path relative to the folder. It refuses hidden files, since a document may lie beside .env or .ssh.
func (s *source) within(path string) (string, error) {
	name, err := filepath.Rel(s.folder, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", errOutsideFolder
	}
	if name != s.address.Path && strings.Contains("/"+filepath.ToSlash(name), "/.") {
		return "", errors.New("it names a hidden file or folder")
	}
	return name, nil
}

// read gives a file that locate has allowed, and its address after any redirects.
func (s *source) read(ctx context.Context, address *url.URL) ([]byte, *url.URL, error) {
	if s.isRemote() {
		return s.download(ctx, address, true)
	}
	data, err := s.readLocal(address.Path)
	return data, address, withoutPath(err)
}

func (s *source) readLocal(name string) ([]byte, error) {
	path, err := filepath.EvalSymlinks(filepath.Join(s.folder, name))
	if err != nil {
		return nil, err
	}
	name, err = s.within(path)
	if err != nil {
		return nil, fmt.Errorf("a symbolic link is refused: %w", err)
	}
	// Opening a named pipe would wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	file, err := os.OpenInRoot(s.folder, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return s.readAll(file, info.Size())
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
