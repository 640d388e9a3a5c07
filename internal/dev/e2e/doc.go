// Package e2e drives the real Claude Code, with mull as its editor, against a
// scripted API on loopback. Run it with "make e2e".
package e2e
