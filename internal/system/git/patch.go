package git

import (
	"context"
	"fmt"
	"io"
)

// Patch returns up to limit bytes of a commit's diff against its first parent.
func (r Repo) Patch(ctx context.Context, id string, limit int64) (string, error) {
	cmd := r.command(ctx, "-c", "core.quotePath=false", "show", "--format=", "--first-parent", "--no-color",
		"--no-ext-diff", "--no-textconv", "--no-prefix", "--end-of-options", id+"^{commit}", "--")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	patch, _ := io.ReadAll(io.LimitReader(out, limit)) // Wait reports a git that failed.
	_ = out.Close()                                    // This ends a git that has more to say.
	err = cmd.Wait()
	if err != nil && len(patch) == 0 {
		return "", fmt.Errorf("git show failed in %s: %w", r.Dir, err)
	}
	return string(patch), nil
}
