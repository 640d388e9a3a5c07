package git

import (
	"context"
	"errors"
	"os/exec"
)

// SourceHas reports whether a source file below the folder has any of the texts, as whole words.
// Markdown, .env files and what git ignores are no source. The folder need not be in a repository.
func (r Repo) SourceHas(ctx context.Context, texts ...string) (bool, error) {
	args := []string{"grep", "--no-index", "--exclude-standard", "--quiet", "-I", "--fixed-strings", "--word-regexp"}
	for _, text := range texts {
		args = append(args, "-e", text)
	}
	args = append(args, "--", ".", ":(exclude)*.md", ":(exclude,glob,icase)**/.env*")
	err := r.command(ctx, args...).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return false, nil
	}
	return err == nil, err
}
