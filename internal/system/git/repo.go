package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Repo reads a repository through the git command. But for CommitOnly, nothing here changes it, fetches,
// or runs a program that the repository's own configuration names.
type Repo struct{ Dir string }

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	safe := []string{"-C", r.Dir, "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	// Inside a git hook, these name another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

func (r Repo) output(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		cause, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(string(cause))
	}
	if err != nil {
		return "", fmt.Errorf("git %s failed in %s: %w", args[0], r.Dir, err)
	}
	return string(out), nil
}

// Refs returns the distinct objects that the matching refs point at.
func (r Repo) Refs(ctx context.Context, patterns ...string) ([]string, error) {
	out, err := r.output(ctx, "", append([]string{"for-each-ref", "--format=%(objectname)"}, patterns...)...)
	return slices.Compact(slices.Sorted(strings.FieldsSeq(out))), err
}

// Stamp changes whenever a branch, a checkpoint or a HEAD moves. It runs no git.
func (w Worktree) Stamp() uint64 {
	sum := fnv.New64a()
	add := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				stat, _ := info.Sys().(*syscall.Stat_t)
				_, _ = fmt.Fprint(sum, path, info.Size(), info.ModTime().UnixNano(), stat.Ino)
			}
		}
		return nil
	}
	remotes, _ := os.ReadDir(filepath.Join(w.commonDir, "refs", "remotes"))
	names := []string{"HEAD", "packed-refs", "shallow", "reftable", "refs/heads", "refs/entire"}
	for _, remote := range remotes {
		names = append(names, "refs/remotes/"+remote.Name()+"/entire")
	}
	for _, name := range names {
		_ = filepath.WalkDir(filepath.Join(w.commonDir, name), add)
	}
	return sum.Sum64()
}

// Blob is a file in a tree.
type Blob struct {
	ID, Path string
	Size     int64
}

// Blobs lists the files of a commit or tree, sorted by path.
func (r Repo) Blobs(ctx context.Context, id string) (blobs []Blob, err error) {
	out, err := r.output(ctx, "", "ls-tree", "-r", "-l", "-z", "--full-tree", id)
	for entry := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			blobs = append(blobs, Blob{fields[2], path, size})
		}
	}
	return blobs, err
}

// Objects reads blobs, one after another, through one git process.
type Objects struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	unread io.LimitedReader
	asked  bool
}

// Objects starts that process. The caller must close it.
func (r Repo) Objects(ctx context.Context) (*Objects, error) {
	cmd := r.command(ctx, "cat-file", "--batch")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &Objects{cmd: cmd, in: in, out: bufio.NewReader(out)}, cmd.Start()
}

func (o *Objects) request(id string) error {
	if o.asked {
		_, _ = o.out.Discard(int(o.unread.N) + len("\n"))
	}
	o.asked, o.unread.N = false, 0
	_, _ = fmt.Fprintln(o.in, id)
	header, _ := o.out.ReadString('\n')
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return fmt.Errorf("git does not have the object %s", id)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	o.asked, o.unread = true, io.LimitedReader{R: o.out, N: size}
	return err
}

// Stream returns a blob's content. It is asked for at the first read, which ends any earlier stream.
func (o *Objects) Stream(id string) io.Reader { return &stream{objects: o, id: id} }

type stream struct {
	objects *Objects
	id      string
}

func (s *stream) Read(buffer []byte) (int, error) {
	if id := s.id; id != "" {
		s.id = ""
		if err := s.objects.request(id); err != nil {
			return 0, err
		}
	}
	return s.objects.unread.Read(buffer)
}

// Read returns at most limit bytes of a blob.
func (o *Objects) Read(id string, limit int64) ([]byte, error) {
	return io.ReadAll(io.LimitReader(o.Stream(id), limit))
}

// Close ends the process.
func (o *Objects) Close() {
	_ = o.cmd.Process.Kill()
	_ = o.cmd.Wait()
}
