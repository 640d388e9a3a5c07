package git

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
)

// ErrLinkAsText is why a file for which IsLinkAsText holds is not edited.
var ErrLinkAsText = errors.New("it is a link that git has checked out as text, and an edit would break it")

// IsLinkAsText reports whether a plain file stands for a symbolic link, as it does where core.symlinks is off.
// The file holds the link's target, and git would commit any edit as a new target.
func IsLinkAsText(ctx context.Context, path string) bool {
	const linkMode = "120000 "
	if !safefile.Exists(path) || safefile.IsLink(path) {
		return false
	}
	repo := Repo{Dir: filepath.Dir(path)}
	entry, _ := repo.output(ctx, "ls-files", "--stage", "--", ":(literal)"+filepath.Base(path))
	if !strings.HasPrefix(entry, linkMode) {
		return false
	}
	// Where links work, git sees a file that has taken a link's place for what it is.
	change, _ := repo.output(ctx, "diff-files", "--name-status", "--", ":(literal)"+filepath.Base(path))
	return !strings.HasPrefix(change, "T")
}
