//go:build !linux

package worker

import (
	"context"
	"errors"
)

// ForkFromResident gives no fork on this system.
func ForkFromResident(context.Context, string, Launch, Order, Mode) (*Fork, error) { return nil, nil }

// ServeResident fails on this system.
func ServeResident(context.Context) error { return errors.ErrUnsupported }
