package main

import (
	"os"
	"testing"

	"toolkit/internal/testing/testenv"
)

var binary string

func TestMain(m *testing.M) { os.Exit(testenv.RunWithBinary(m, &binary)) }

func TestScripts(t *testing.T) { testenv.RunScripts(t, "testdata/script", binary) }
