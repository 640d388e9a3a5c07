package testkit

import (
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for a condition before it fails.
const Patience = 40 * time.Second

// Eventually waits until holds returns true.
func Eventually(t *testing.T, describe func() string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("timed out: %s", describe())
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Equal fails the test, without stopping it, unless got is want.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// Contains fails the test, without stopping it, unless s holds every part.
func Contains(t *testing.T, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(s, part) {
			t.Errorf("%q is missing from:\n%s", part, s)
		}
	}
}

// Lacks fails the test, without stopping it, if s holds any of the parts.
func Lacks(t *testing.T, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(s, part) {
			t.Errorf("%q should not be in:\n%s", part, s)
		}
	}
}
