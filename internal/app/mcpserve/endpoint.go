package mcpserve

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/fault"
)

// TokenVariable holds the bearer token, where a list of processes does not show it.
const TokenVariable = "TOOLKIT_TOKEN"

// Endpoint is where the server listens, and whom it lets in.
type Endpoint struct {
	// Address is PORT, :PORT or HOST:PORT. Check turns it into HOST:PORT.
	Address string
	Token   string
	// Origins are the web pages that may call it. Their hosts are also names that it answers to.
	Origins   []string
	Stateless bool
}

// Check completes the address, which is on loopback unless it names another host.
func (e *Endpoint) Check() error {
	host, port, err := net.SplitHostPort(e.Address)
	if err != nil {
		host, port = "", e.Address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fault.New(fault.Usage, "--http takes PORT or HOST:PORT, as in --http 8000, not %q", e.Address)
	}
	e.Address = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
	e.Token = strings.TrimSpace(e.Token)
	for i, origin := range e.Origins {
		parsed, err := url.Parse(origin)
		if err != nil || parsed.Host == "" || strings.Trim(parsed.Path, "/") != "" {
			return fault.New(fault.Usage,
				"--allow-origin takes a scheme and a host, as in https://tools.example.test, not %q", origin)
		}
		e.Origins[i] = strings.ToLower(parsed.Scheme + "://" + parsed.Host)
	}
	return nil
}

// IsLocal reports whether only this machine can reach it.
func (e *Endpoint) IsLocal() bool { return isLoopback(hostname(e.Address)) }

// Listen demands a token for any address that others can reach.
func (e *Endpoint) Listen() (net.Listener, error) {
	if !e.IsLocal() && e.Token == "" {
		return nil, fault.New(fault.Usage, "%s is not loopback, so anyone who can reach it could run the tools\n"+
			"Set %s to a long random token, which clients send as \"Authorization: Bearer TOKEN\", or give --http only a port.",
			e.Address, TokenVariable)
	}
	listener, err := net.Listen("tcp", e.Address)
	if err != nil {
		return nil, fault.New(fault.Environment, "%v\nGive --http another address; with port 0, a free one is chosen.", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	e.Address = net.JoinHostPort(hostname(e.Address), port)
	return listener, nil
}

// URL is the address of a path for a client on this machine.
func (e *Endpoint) URL(path string) string {
	host, port, _ := net.SplitHostPort(e.Address)
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port) + path
}

func hostname(address string) string { return strings.ToLower((&url.URL{Host: address}).Hostname()) }

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// guard checks the token, and keeps out web pages, which can reach loopback directly or by DNS rebinding.
func (e *Endpoint) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		isListed := slices.Contains(e.Origins, strings.ToLower(origin))
		if isListed {
			w.Header().Set("Access-Control-Allow-Origin", origin)
			w.Header().Set("Access-Control-Expose-Headers", "Mcp-Session-Id")
			w.Header().Set("Vary", "Origin")
		}
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case e.IsLocal() && !e.answersTo(hostname(r.Host)):
			http.Error(w, fmt.Sprintf("The host %.100q is not this server's. Behind a proxy, name it with --allow-origin.",
				r.Host), http.StatusForbidden)
		case origin != "" && !isListed && !isLoopback(hostOf(origin)):
			http.Error(w, fmt.Sprintf("The origin %.100q is not allowed. Name it with --allow-origin.", origin),
				http.StatusForbidden)
		case r.Method == http.MethodOptions && isListed:
			w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
			w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			w.WriteHeader(http.StatusNoContent)
		case e.Token != "" &&
			(!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(e.Token)) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `Send the server's token as "Authorization: Bearer TOKEN".`, http.StatusUnauthorized)
		default:
			if e.Token != "" {
				r.Header.Del("Authorization") // An MCP server's tools can read the headers.
			}
			serveWithinLimits(next, w, r)
		}
	})
}

func (e *Endpoint) answersTo(host string) bool {
	return isLoopback(host) || slices.ContainsFunc(e.Origins, func(origin string) bool { return hostOf(origin) == host })
}

func hostOf(origin string) string {
	_, address, _ := strings.Cut(origin, "://")
	return hostname(address)
}
