package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWriteKeepsLinksAndModes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	target, link := filepath.Join(dir, "dotfiles/config.json"), filepath.Join(dir, "config.json")
	if err := os.Symlink("dotfiles/config.json", link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(target, 0o664); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []byte("second")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || string(data) != "second" || info.Mode() != 0o664 {
		t.Errorf("link error %v, content %q, mode %v", err, data, info.Mode())
	}
}

func TestReadRefusesPipesAndHugeFiles(t *testing.T) {
	t.Parallel()
	pipe, huge := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "huge")
	if syscall.Mkfifo(pipe, 0o600) != nil || os.WriteFile(huge, make([]byte, MB+1), 0o600) != nil {
		t.Fatal("cannot set up")
	}
	for path, want := range map[string]string{pipe: "not a regular file", huge: "limit of 1 MB"} {
		if _, err := Read(path, MB); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALineAppendedAfterHalfALineStandsAlone(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(Write(path, []byte("whole\nha")), Append(path, []byte("next")), Append(path, []byte("last"))); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != "whole\nha\nnext\nlast\n" {
		t.Errorf("the log is %q", got)
	}
}
