package runner

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// mockValue is what mock mode gives a key, if anything.
func mockValue(key spec.ConfigKey) (string, bool) {
	switch {
	case key.Mock != nil:
		return *key.Mock, true
	case key.Default != nil:
		return *key.Default, true
	case key.Placeholder != "":
		return key.Placeholder, true
	}
	return secrets.Placeholder(key.Name), (key.Required || key.Secret) && !key.Fallback
}

// findSecrets lists the secrets that the tool is given, and those that it could come across.
// A short value counts only if it is config in use, or USE_TOKEN=1 would hide every 1.
func findSecrets(
	keys []spec.ConfigKey, set, given map[string]string, around ...map[string]string,
) (found []secrets.Swap) {
	byName := map[string]spec.ConfigKey{}
	for _, key := range keys {
		byName[key.Name] = key
	}
	var unconfigured []secrets.Swap
	for _, source := range append([]map[string]string{given}, around...) {
		for _, name := range slices.Sorted(maps.Keys(source)) {
			key, isConfig := byName[name]
			value := source[name]
			inUse := set[name] == value || isConfig && given[name] == value
			if !inUse && secrets.IsShort(value) || key.Mock != nil && *key.Mock == value {
				continue
			}
			if isConfig && inUse {
				unconfigured = append(unconfigured, innerSecrets(key, value)...)
			}
			mock, isGiven := mockValue(key)
			if key.Secret {
				found = append(found, secrets.Swap{Key: name, Real: value, Mock: mock, Absent: !isGiven})
			} else if !isConfig && spec.SecretName(name) {
				unconfigured = append(unconfigured,
					secrets.Swap{Key: name, Real: value, Mock: secrets.Placeholder(name), Absent: true})
			}
		}
	}
	return append(found, unconfigured...)
}

// plainSwaps covers the config that is no secret but differs in mock mode, where a replay would not match without it.
func plainSwaps(keys []spec.ConfigKey, given map[string]string, arguments map[string]any) (found []secrets.Swap) {
	for _, key := range keys {
		mock, isGiven := mockValue(key)
		if !isGiven && key.FallbackText != "" {
			mock, isGiven = key.FallbackText, true
		}
		value := given[key.Name]
		isArgument := slices.ContainsFunc(slices.Collect(maps.Values(arguments)),
			func(argument any) bool { return fmt.Sprint(argument) == value })
		real, isAddress := webAddress(value)
		mocked, mockIsAddress := webAddress(mock)
		swap := func(real, mock string) {
			found = append(found, secrets.Swap{Key: key.Name, Real: real, Mock: mock, Plain: true})
		}
		switch {
		case !isGiven || value == mock:
		case isAddress && mockIsAddress:
			swap(strings.TrimRight(real.String(), "/"), strings.TrimRight(mocked.String(), "/"))
			// A redirect or a link may lead elsewhere on the same host.
			swap(real.Scheme+"://"+real.Host, mocked.Scheme+"://"+mocked.Host)
			swap(real.Host, mocked.Host)
		case !key.Secret && !isArgument:
			swap(value, mock)
		}
	}
	return found
}

// respelledBaseURLs finds the mock values that would join a path otherwise than the real ones, and gives each with the
// real one's ending.
func respelledBaseURLs(keys []spec.ConfigKey, given map[string]string) (respelled []string) {
	for _, key := range keys {
		mock, isGiven := mockValue(key)
		if !isGiven {
			mock = key.FallbackText
		}
		real := strings.TrimSpace(given[key.Name])
		_, isAddress := webAddress(real)
		_, mockIsAddress := webAddress(mock)
		ending := real[len(strings.TrimRight(real, "/")):]
		if spelled := strings.TrimRight(mock, "/") + ending; isAddress && mockIsAddress && spelled != mock {
			respelled = append(respelled, spelled)
		}
	}
	return respelled
}

// innerSecrets finds the parts of a value that a tool may send on their own, as from "id:secret", JSON or a URL.
func innerSecrets(key spec.ConfigKey, value string) (found []secrets.Swap) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n,;:\"'{}[]|", r) }
	parts := strings.FieldsFunc(value, isSeparator)
	if address, err := url.Parse(value); err == nil && address.Host != "" {
		password, _ := address.User.Password()
		parts = strings.FieldsFunc(address.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) })
		if !key.Secret {
			parts = nil
		}
		if !secrets.IsShort(password) {
			found = append(found,
				secrets.Swap{Key: key.Name, Real: password, Mock: secrets.Placeholder("password"), Absent: true})
		}
	} else if !key.Secret {
		return nil
	}
	for _, part := range parts {
		if part != value && secrets.LooksReal(part) {
			found = append(found,
				secrets.Swap{Key: key.Name, Real: part, Mock: secrets.Placeholder(key.Name + "-part"), Absent: true})
		}
	}
	return found
}

func webAddress(text string) (*url.URL, bool) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, false
	}
	address.User = nil
	return address, true
}

// secretParts gives the texts by which a secret would be recognised. Of a secret URL, errors often quote only the path.
func secretParts(name, value string) []secrets.Swap {
	parts := []secrets.Swap{{Key: name, Real: value}}
	if address, isAddress := webAddress(value); isAddress && !secrets.IsShort(address.Path) {
		parts = append(parts, secrets.Swap{Key: name, Real: address.Path})
	}
	return parts
}
