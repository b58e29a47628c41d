// Package llm talks to a model behind an OpenAI-compatible endpoint.
package llm

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/secrets"
)

const (
	// KeyVariable is the environment variable that holds the API key.
	KeyVariable = "OPENAI_API_KEY"
	defaultURL  = "https://api.openai.com/v1"
	configFile  = "config.yaml"
)

// Endpoint says which model is asked, and where.
type Endpoint struct {
	Model, URL, Key string
	// Notes tell the user about settings that were ignored.
	Notes []string
}

const setUpHelp = `Name a model, and where it is:
  OpenAI:    export OPENAI_API_KEY=...; toolkit eval --model NAME
  elsewhere: toolkit eval --base-url http://localhost:11434/v1 --model NAME   (Ollama, llama.cpp, vLLM and the like)
OPENAI_MODEL and OPENAI_BASE_URL work too, as does an llm: block in config.yaml with model, base_url and api_key.`

// Resolve fills in what the flags leave out from the environment, and then from a toolkit's config.yaml.
// A key goes only to an address from its own source, or to one that the user has given.
func Resolve(flags Endpoint, toolkit fs.FS) (Endpoint, error) {
	e := Endpoint{
		Model: cmp.Or(flags.Model, os.Getenv("OPENAI_MODEL"), os.Getenv("OPENAI_MODEL_NAME")),
		URL:   cmp.Or(flags.URL, os.Getenv("OPENAI_BASE_URL"), os.Getenv("OPENAI_API_BASE")),
		Key:   strings.TrimSpace(cmp.Or(flags.Key, os.Getenv(KeyVariable))),
	}
	file, err := readConfig(toolkit)
	if err != nil && (e.Model == "" || e.URL == "" && e.Key == "") {
		return e, err
	}
	fileURL := cmp.Or(trimURL(file.URL), defaultURL)
	fileKeyFitsURL := file.URL == "" || fileURL == cmp.Or(trimURL(e.URL), defaultURL)
	switch {
	case e.URL == "" && fileURL != defaultURL:
		if e.Key != "" && flags.Key == "" && file.Key == "" {
			e.Notes = append(e.Notes, KeyVariable+" is not sent, since the address comes from "+configFile+
				"; if you trust it, repeat it with --base-url")
		}
		e.URL = fileURL
		e.Key = cmp.Or(strings.TrimSpace(flags.Key), file.Key)
	case e.URL == "" && e.Model == "" && file.Type != "" && !strings.EqualFold(file.Type, "openai"):
		return e, fault.New(fault.Config, "the llm in %s has the type %q and no base_url, so nothing was sent\n"+
			"Give the address of its OpenAI-compatible API.", configFile, file.Type)
	case e.Key == "" && fileKeyFitsURL && (e.URL != "" || !secrets.IsPlaceholder(file.Key)):
		e.Key = file.Key
	}
	e.Model = cmp.Or(e.Model, file.Model)
	e.URL = cmp.Or(trimURL(e.URL), defaultURL)
	return e, e.check()
}

// trimURL returns the base URL. It also accepts the full URL of a request, which people often paste.
func trimURL(address string) string {
	return strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(address), "/"), "/chat/completions")
}

func (e Endpoint) check() error {
	parsed, err := url.Parse(e.URL)
	switch {
	case e.Model == "":
		return fault.New(fault.Config, "no model is set up, so nothing was sent\n%s", setUpHelp)
	case e.URL == defaultURL && e.Key == "":
		return fault.New(fault.Config, "there is neither a key nor an address for the model %s, so nothing was sent\n%s",
			e.Model, setUpHelp)
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fault.New(fault.Config,
			"the model's address, %s, is not an http or https URL\nWrite it as in http://localhost:11434/v1.", e)
	case strings.ContainsFunc(e.Key, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }):
		return fault.New(fault.Config, "the model's key has a space or a control character in it\nCopy it again.")
	}
	return nil
}

// String is the address, without any credentials in it.
func (e Endpoint) String() string { return secrets.InURLs(secrets.NewMask(e.Key).Text(e.URL)) }

// configBlock is the llm: block of a toolkit's config.yaml, as OpenManus's tutorial writes it.
type configBlock struct {
	Type, Model string
	URL         string `yaml:"base_url"`
	Key         string `yaml:"api_key"`
}

func readConfig(toolkit fs.FS) (configBlock, error) {
	var file struct{ LLM configBlock }
	if _, err := fs.Stat(toolkit, configFile); errors.Is(err, fs.ErrNotExist) {
		return file.LLM, nil
	}
	text, err := textfile.Read(toolkit, configFile)
	if err == nil {
		err = bounded.UnmarshalYAML([]byte(text), &file)
	}
	// The library's message on a wrong type quotes the value, which may be a key.
	if _, misshapen := errors.AsType[*yaml.TypeError](err); misshapen {
		err = errors.New("llm: must be a mapping, with text for model, base_url and api_key")
	}
	if err != nil {
		return configBlock{}, fault.New(fault.Config,
			"cannot read the model's settings in %s: %v\nMend the file, or give --model and --base-url.", configFile, err)
	}
	file.LLM.Key = strings.TrimSpace(file.LLM.Key)
	// Expanding $NAME would let a repository choose which variable is sent, and where.
	if strings.HasPrefix(file.LLM.Key, "$") {
		file.LLM.Key = ""
	}
	return file.LLM, nil
}
