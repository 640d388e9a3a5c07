package transcript

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
	"mull/internal/system/git"
)

// Checkpoint is one session's part in a checkpoint of Entire, which keeps transcripts in git.
type Checkpoint struct {
	ID, Session, Branch, Agent string
	Time                       time.Time
	// Summary is the JSON that Entire's own summariser wrote, if it did.
	Summary string
	// Version changes whenever any of the checkpoint's files does.
	Version string
	// Size is that of the transcript, which holds the session from its start.
	Size int64

	metadata, prompts string
	transcript        []git.Blob
}

// Checkpoints lists those in a repository, without reading any.
func Checkpoints(ctx context.Context, repo git.Repo) ([]*Checkpoint, error) {
	trees, err := repo.Refs(ctx, "refs/entire/checkpoints", "refs/heads/entire/checkpoints/v1", "refs/remotes/*/entire/checkpoints/v1")
	if err != nil {
		return nil, err
	}
	byVersion := map[string]*Checkpoint{}
	for _, tree := range trees {
		blobs, err := repo.Blobs(ctx, tree)
		if err != nil {
			return nil, err
		}
		folders := map[string]*Checkpoint{}
		for _, blob := range blobs {
			folder, name := path.Split(blob.Path)
			c := cmp.Or(folders[folder], &Checkpoint{})
			switch folders[folder] = c; {
			case name == "metadata.json":
				c.metadata = blob.ID
			case name == "prompt.txt":
				c.prompts = blob.ID
			case strings.HasPrefix(name, "full.jsonl"): // its continuations sort after it
				c.transcript, c.Size = append(c.transcript, blob), c.Size+blob.Size
			default:
				continue
			}
			c.Version += blob.ID
		}
		for _, c := range folders {
			if c.metadata != "" {
				byVersion[c.Version] = c
			}
		}
	}
	return slices.SortedFunc(maps.Values(byVersion), func(a, b *Checkpoint) int { return strings.Compare(a.Version, b.Version) }), nil
}

// Describe reads the checkpoint's metadata. Session stays empty for a file that only lists others.
func (c *Checkpoint) Describe(objects *git.Objects) error {
	data, err := objects.Read(c.metadata, safefile.MB)
	fields := gjson.ParseBytes(data)
	c.ID, c.Session, c.Branch = fields.Get("checkpoint_id").Str, fields.Get("session_id").Str, fields.Get("branch").Str
	c.Time, c.Summary, c.Agent = parseTime(fields.Get("created_at").Str), fields.Get("summary").Raw, fields.Get("agent").Str
	// Early versions put the date before the agent's own id.
	if dated := len("2006-01-02-"); len(c.Session) > dated && isUUID(c.Session[dated:]) {
		c.Session = c.Session[dated:]
	}
	return err
}

// Open reads the checkpoint's transcript.
func (c *Checkpoint) Open(_ Library, objects *git.Objects) *Reader {
	parts := make([]io.Reader, len(c.transcript))
	for i, blob := range c.transcript {
		parts[i] = &linePart{source: objects.Stream(blob.ID)}
	}
	return NewReader(io.MultiReader(parts...), Cursor{Header: Header{Session: c.Session}})
}

// linePart ends a part of a transcript with a line break, which Entire drops where it splits one.
type linePart struct {
	source io.Reader
	open   bool
}

func (p *linePart) Read(buffer []byte) (int, error) {
	n, err := p.source.Read(buffer)
	if n > 0 {
		p.open = buffer[n-1] != '\n'
		return n, nil
	}
	if err == io.EOF && p.open {
		p.open = false
		return copy(buffer, "\n"), nil
	}
	return 0, err
}

// Prompts stands in for a transcript that is absent or of an agent that has no format here.
func (c *Checkpoint) Prompts(objects *git.Objects) (events []Event) {
	if c.prompts == "" {
		return nil
	}
	data, _ := objects.Read(c.prompts, safefile.MB)
	for i, prompt := range strings.Split(string(data), "\n---\n") {
		if words, channel := typedByPerson(prompt, Prompt); words != "" {
			at := c.Time.Add(time.Duration(i) * time.Millisecond)
			events = append(events, Event{Kind: Message, Channel: channel, Text: words, Time: at, Record: c.Session + words})
		}
	}
	return events
}
