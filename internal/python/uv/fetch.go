package uv

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"
	"github.com/gofrs/flock"

	"toolkit/internal/base/home"
)

// wheel is a file of uv's on an index.
type wheel struct {
	address *url.URL
	version string
}

func programName() string {
	if runtime.GOOS == "windows" {
		return "uv.exe"
	}
	return "uv"
}

// fetched lists the copies in our cache.
func fetched() (paths []string) {
	folder, _ := home.Cache("uv")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(folder, entry.Name(), programName()))
		}
	}
	return paths
}

// fetch takes the program out of uv's own wheel. That needs neither pip nor Python.
func fetch(ctx context.Context, required string, progress io.Writer) (string, error) {
	folder, err := home.Cache("uv")
	if err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	if path := Installed(ctx, required); path != "" {
		return path, nil
	}
	indexes := ReadUserIndexes()
	client := newClient(indexes.pip)
	found, err := findWheel(ctx, client, indexes, required)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(progress, "Fetching uv %s, which builds environments, into toolkit's cache.\n", found.version)
	data, _, err := client.get(ctx, found.address)
	if err != nil {
		return "", err
	}
	want, hasHash := strings.CutPrefix(found.address.Fragment, "sha256=")
	if hasHash && !strings.EqualFold(want, fmt.Sprintf("%x", sha256.Sum256(data))) {
		return "", fmt.Errorf("%s does not have the hash that the index gives", path.Base(found.address.Path))
	}
	program := filepath.Join(folder, found.version, programName())
	return program, unpack(data, program)
}

// findWheel picks the newest release of those that we have tested, else the newest that will do.
func findWheel(ctx context.Context, client *client, indexes UserIndexes, required string) (wheel, error) {
	pages := slices.Clone(indexes.FindLinks)
	if !indexes.NoIndex {
		for _, index := range append([]string{cmp.Or(indexes.IndexURL, PyPI)}, indexes.Extra...) {
			pages = append(pages, strings.TrimSuffix(withoutName(index), "/")+"/uv/")
		}
	}
	problems := []error{fmt.Errorf("found no wheel for %s/%s", runtime.GOOS, runtime.GOARCH)}
	for _, page := range pages {
		links, err := client.links(ctx, page)
		problems = append(problems, err)
		var wheels []wheel
		for _, link := range links {
			parts := strings.Split(path.Base(link.Path), "-")
			if len(parts) == 5 && parts[0] == "uv" && runsHere(parts[4]) && strings.Trim(parts[1], "0123456789.") == "" &&
				isIn(parts[1], supported, required) {
				wheels = append(wheels, wheel{link, parts[1]})
			}
		}
		slices.SortStableFunc(wheels, func(a, b wheel) int { return semver.PyPI.Compare(b.version, a.version) })
		if len(wheels) > 0 {
			return wheels[max(0, slices.IndexFunc(wheels, func(w wheel) bool { return isIn(w.version, tested) }))], nil
		}
	}
	return wheel{}, errors.Join(problems...)
}

// runsHere judges the end of a wheel's name, such as "musllinux_1_1_x86_64.whl".
func runsHere(platforms string) bool {
	system := map[string]string{"linux": "manylinux", "darwin": "macosx", "windows": "win"}[runtime.GOOS]
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64", "386": "i686", "arm": "armv7l"}[runtime.GOARCH]
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		machine = runtime.GOARCH
	}
	if glibc, _ := filepath.Glob("/lib*/ld-linux*"); runtime.GOOS == "linux" && len(glibc) == 0 {
		system = "musllinux"
	}
	return system != "" && strings.Contains(platforms, system) &&
		strings.HasSuffix(platforms, "_"+cmp.Or(machine, runtime.GOARCH)+".whl")
}

// links lists the files in a folder, or those on a page of an index that are not yanked.
func (c *client) links(ctx context.Context, page string) (links []*url.URL, err error) {
	address, err := url.Parse(page)
	if !strings.Contains(page, "://") {
		address, err = &url.URL{Scheme: "file", Path: filepath.ToSlash(page)}, nil
	}
	if err != nil {
		return nil, errors.New("an index's URL cannot be read") // The cause would quote its password.
	}
	if entries, err := os.ReadDir(LocalPath(address)); err == nil {
		for _, entry := range entries {
			links = append(links, address.JoinPath(entry.Name()))
		}
		address = address.JoinPath("index.html")
	}
	data, final, err := c.get(ctx, address)
	if err != nil {
		return links, err
	}
	href := regexp.MustCompile(`(?i)href\s*=\s*["']([^"']+)`)
	for _, anchor := range regexp.MustCompile(`(?i)<a\s(?:"[^"]*"|[^>])*>`).FindAllString(string(data), -1) {
		target := href.FindStringSubmatch(anchor)
		if target == nil || strings.Contains(anchor, "data-yanked") {
			continue
		}
		if link, err := final.Parse(html.UnescapeString(target[1])); err == nil {
			if link.User == nil && link.Host == address.Host && link.Scheme == address.Scheme {
				link.User = address.User
			}
			links = append(links, link)
		}
	}
	return links, nil
}

// unpack makes the program appear whole.
func unpack(wheel []byte, program string) error {
	archive, err := zip.NewReader(bytes.NewReader(wheel), int64(len(wheel)))
	if err != nil {
		return fmt.Errorf("the wheel is damaged: %w", err)
	}
	i := slices.IndexFunc(archive.File, func(file *zip.File) bool {
		return strings.HasSuffix(file.Name, ".data/scripts/"+programName())
	})
	if i < 0 {
		return errors.New("the wheel does not hold the program")
	}
	packed, err := archive.File[i].Open()
	if err != nil {
		return err
	}
	defer func() { _ = packed.Close() }()
	data, err := readLimited(packed)
	if err != nil {
		return err
	}
	draft := program + ".draft"
	if err := errors.Join(os.MkdirAll(filepath.Dir(program), 0o755), os.WriteFile(draft, data, 0o755)); err != nil {
		return err
	}
	return os.Rename(draft, program)
}
