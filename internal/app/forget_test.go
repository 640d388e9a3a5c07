package app_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/app"
	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
)

type storedFile struct {
	data     string
	modified time.Time
}

// disk is all that mull has stored at one moment, which is what a kill at that moment leaves.
type disk map[string]storedFile

func (s shop) folders() []string { return []string{s.App.Dirs.State, s.App.Dirs.Store} }

func (s shop) readDisk() disk {
	files := disk{}
	for _, folder := range s.folders() {
		s.Must(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "-shm") {
				return err
			}
			info, _ := entry.Info()
			data, err := os.ReadFile(path)
			files[path] = storedFile{string(data), info.ModTime()}
			return err
		}))
	}
	return files
}

func (s shop) putBack(files disk) {
	s.Close()
	for _, folder := range s.folders() {
		s.Must(os.RemoveAll(folder))
	}
	for path, file := range files {
		s.Must(safefile.WriteUnsynced(path, []byte(file.data)))
		s.Must(os.Chtimes(path, file.modified, file.modified))
	}
}

// watchedContext calls look whenever it is asked whether to stop, as it is before every statement.
type watchedContext struct {
	context.Context
	look func()
}

func (c watchedContext) Err() error {
	c.look()
	return nil
}

// momentsOf returns each state that the files pass through while work runs, but for the first.
func (s shop) momentsOf(work func(context.Context)) []disk {
	moments := []disk{s.readDisk()}
	look := func() {
		if now := s.readDisk(); !maps.Equal(now, moments[len(moments)-1]) {
			moments = append(moments, now)
		}
	}
	work(watchedContext{context.Background(), look})
	return moments[1:]
}

func (s shop) filesWith(word string) (paths []string) {
	for path, file := range s.readDisk() {
		if strings.Contains(strings.ToLower(file.data), word) {
			paths = append(paths, filepath.Base(path))
		}
	}
	slices.Sort(paths)
	return paths
}

func TestAForgettingThatIsKilledIsFinishedByTheNextUpdate(t *testing.T) {
	t.Parallel()
	for name, wantLeft := range map[string]int{"a session": 2, "the project": 1} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			doomed := s.say("doomed", "> Add the zanzibar report\nedit a.go\n> From now on, ask zanzibar first\ntodo Ask zanzibar\n")
			gone := s.say("gone", corrected)
			s.Must(s.CatchUp(t.Context()))
			s.Must(os.Remove(doomed))
			s.Must(os.Remove(gone))
			s.Must(s.CatchUp(t.Context()))
			s.Close()
			Contains(t, fmt.Sprint(s.filesWith("zanzib")), "index.copy", "index.db", ".md")

			target := app.ForgetTarget{Scope: s.Scope()}
			if name == "a session" {
				target = app.ForgetTarget{Session: scripted.IDFor("doomed")}
			}
			moments := s.momentsOf(func(ctx context.Context) {
				_, err := s.Forget(ctx, target)
				s.Must(err)
			})
			Equal(t, "there are many moments", len(moments) > 8, true)

			*s.now = s.now.Add(3 * time.Hour)
			s.say("later", "> Add a banner\n")
			for i, moment := range moments {
				s.putBack(moment)
				s.Must(s.CatchUp(t.Context()))
				Equal(t, fmt.Sprint("files with it after moment ", i), fmt.Sprint(s.filesWith("zanzib")), "[]")
				Equal(t, fmt.Sprint("sessions after moment ", i), s.sessions(), wantLeft)
			}
		})
	}
}
