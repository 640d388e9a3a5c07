package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// Blob is a file in a tree.
type Blob struct {
	ID, Path string
	Size     int64
}

// Blobs lists the files of a commit or tree, sorted by path.
func (r Repo) Blobs(ctx context.Context, id string) (blobs []Blob, err error) {
	out, err := r.output(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", id)
	for entry := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // mode, type, id and size
		if len(fields) == 4 && fields[1] == "blob" {
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			blobs = append(blobs, Blob{ID: fields[2], Path: path, Size: size})
		}
	}
	return blobs, err
}

// Objects reads blobs, one after another, through one git process.
type Objects struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	// unread is the rest of the last blob, which git follows with a line break if inBlob is set.
	unread io.LimitedReader
	inBlob bool
}

// Objects starts that process. The caller must close it.
func (r Repo) Objects(ctx context.Context) (*Objects, error) {
	cmd := r.command(ctx, "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Objects{cmd: cmd, in: in, out: bufio.NewReader(out)}, nil
}

// request passes over the rest of the last blob, and makes unread the content of another.
func (o *Objects) request(id string) error {
	if o.inBlob {
		_, _ = o.out.Discard(int(o.unread.N) + len("\n"))
	}
	o.inBlob = false
	o.unread.N = 0
	_, _ = fmt.Fprintln(o.in, id)
	header, _ := o.out.ReadString('\n')
	fields := strings.Fields(header) // id, type and size
	if len(fields) != 3 {
		return fmt.Errorf("git does not have the object %s", id)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	o.inBlob = true
	o.unread = io.LimitedReader{R: o.out, N: size}
	return err
}

// Stream returns a blob's content. It is asked for at the first read, which ends any earlier stream.
func (o *Objects) Stream(id string) io.Reader { return &stream{objects: o, id: id} }

type stream struct {
	objects   *Objects
	id        string
	requested bool
}

func (s *stream) Read(buffer []byte) (int, error) {
	if !s.requested {
		s.requested = true
		if err := s.objects.request(s.id); err != nil {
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
