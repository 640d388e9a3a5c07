package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// GitDir is the folder of git's own files, which all worktrees share.
func (w Worktree) GitDir() string { return w.commonDir }

func (w Worktree) read(name string) string {
	data, _ := safefile.Read(filepath.Join(w.commonDir, name), 32*safefile.MB)
	return string(data)
}

var (
	remoteSection = text.Pattern(`(?m)^\s*\[remote "[^\n]*\n(?:[^\[\n][^\n]*\n?|\n)*`)
	remoteURL     = text.Pattern(`(?m)^\s*(?:push)?url\s*=\s*"?([^"\r\n]+)`)
	// beforeHost is a scheme and a login, and port is what may follow the host in a URL.
	beforeHost = text.Pattern(`^(?:[a-z+]+://)?(?:[^/]*@)?`)
	port       = text.Pattern(`^([^/:]+):\d+/`)
)

// Remotes returns the repository's remotes, each as RemoteName gives it. It runs no git.
func (w Worktree) Remotes() (names []string) {
	for _, section := range remoteSection().FindAllString(w.read("config"), -1) {
		for _, match := range remoteURL().FindAllStringSubmatch(section, -1) {
			names = append(names, RemoteName(match[1]))
		}
	}
	return slices.Compact(names)
}

// RemoteName is the same for a remote's https and ssh addresses, and holds no password.
func RemoteName(url string) string {
	name := beforeHost().ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "")
	if strings.Contains(url, "://") {
		name = port().ReplaceAllString(name, "$1/")
	}
	name = strings.Replace(name, ":", "/", 1)
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(name, "/"), ".git"), "/")
}

// Head returns the commit that the main worktree is at, or "" if only git can tell. It runs no git.
func (w Worktree) Head() string {
	head := strings.TrimSpace(w.read("HEAD"))
	if ref, isBranch := strings.CutPrefix(head, "ref: "); isBranch && filepath.IsLocal(ref) {
		head = strings.TrimSpace(w.read(ref))
		if head == "" {
			before, _, _ := strings.Cut(w.read("packed-refs"), " "+ref+"\n")
			head = before[strings.LastIndexByte(before, '\n')+1:]
		}
	}
	if !commitID().MatchString(head) {
		return ""
	}
	return head
}

var (
	branchInReflog = text.Pattern(`\t(?:checkout: moving from (\S+) to (\S+)|merge (\S+):)`)
	commitInReflog = text.Pattern(`(?m)^\w+ (\w+) [^\t\n]*\tcommit(?: \(amend\))?: `)
)

// FormerBranches returns those that the main worktree has checked out or merged, whether or not they remain.
func (w Worktree) FormerBranches() (names []string) {
	for _, match := range branchInReflog().FindAllStringSubmatch(w.read("logs/HEAD"), -1) {
		names = append(names, strings.Fields(strings.Join(match[1:], " "))...)
	}
	return names
}

// MadeHere returns the commits, but for a first one, that were made in the main worktree rather than fetched.
func (w Worktree) MadeHere() (ids []string) {
	for _, match := range commitInReflog().FindAllStringSubmatch(w.read("logs/HEAD"), -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// Held returns those of the ids, whole or short, that each name one commit of the repository.
func (r Repo) Held(ctx context.Context, ids []string) (map[string]bool, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !commitID().MatchString(id) })
	held := map[string]bool{}
	if len(ids) == 0 {
		return held, nil
	}
	out, err := r.outputFor(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check=%(objecttype)", "--buffer")
	answers := strings.Split(out, "\n")
	for i := range min(len(answers), len(ids)) {
		if answers[i] == "commit" {
			held[ids[i]] = true
		}
	}
	return held, err
}

// IsFirst reports whether a commit has no parent.
func (r Repo) IsFirst(ctx context.Context, id string) bool {
	out, _ := r.output(ctx, "cat-file", "commit", id)
	header, _, _ := strings.Cut(out, "\n\n")
	return !strings.Contains(header, "\nparent ")
}

// HasRewritten reports whether a recent commit has that author's time and subject, as a rewritten one keeps them.
func (r Repo) HasRewritten(ctx context.Context, authored time.Time, subject string) bool {
	out, _ := r.output(ctx, "log", "--all", "--max-count=5000", "--format=%at %s", "--")
	return strings.Contains("\n"+out, "\n"+strconv.FormatInt(authored.Unix(), 10)+" "+subject)
}

// LocalBranches returns the names of the repository's own branches.
func (r Repo) LocalBranches(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	return strings.Fields(out), err
}

// Tracked lists the files that git tracks. A bare repository has those of its HEAD.
func (r Repo) Tracked(ctx context.Context) []string {
	out, _ := r.output(ctx, "ls-files", "-z", "--cached")
	if out == "" {
		out, _ = r.output(ctx, "ls-tree", "-r", "-z", "--name-only", "HEAD")
	}
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
