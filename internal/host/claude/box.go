package claude

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mull/internal/project"
	"mull/internal/text"
)

var (
	imagePlaceholder = text.Pattern(`\[Image #\d+\]`)
	// mention matches an @ at the start of a word, with the word or the quoted name that follows it.
	mention = text.Pattern(`(^|[\s。、？！])@("[^"\n]+"|\S+)`)
)

// MaxPromptLength is the longest text that Claude Code's box does not cut.
func (Host) MaxPromptLength() int { return 10_000 }

// MayRunInZsh cannot go by the draft, since the prompt file does not show that the box is in "!" mode.
// Claude Code takes zsh wherever it finds one, unless the user's shell is bash.
func (Host) MayRunInZsh(string) bool {
	shell := filepath.Base(cmp.Or(os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL")))
	_, err := exec.LookPath("zsh")
	return shell == "zsh" || shell != "bash" && err == nil
}

// Images returns each "[Image #n]" of a draft.
func (Host) Images(draft string) []string { return imagePlaceholder().FindAllString(draft, -1) }

// ImageForm is the placeholder of any picture.
func (Host) ImageForm() string { return "[Image #n]" }

// QuoteMentions puts in backticks each @ word that would make Claude Code attach a file.
func (Host) QuoteMentions(prompt, root, typed string) string {
	return mention().ReplaceAllStringFunc(prompt, func(match string) string {
		before, word, _ := strings.Cut(match, "@")
		path := mentionedPath(word)
		if path == "" || strings.Contains(typed, "@"+path) || !mayAttach(root, path) {
			return match
		}
		return before + "`@" + word + "`"
	})
}

// mentionedPath takes the quotes, the sentence's punctuation and any #lines off a mention.
func mentionedPath(word string) string {
	word = strings.TrimPrefix(word, `"`)
	word = strings.TrimRight(word, `".,;:!?)]'`)
	path, _, _ := strings.Cut(word, "#")
	return path
}

func mayAttach(root, path string) bool {
	if strings.HasPrefix(path, "~") || project.IsSecret(path) {
		return true
	}
	_, err := os.Lstat(project.Resolve(root, path))
	return err == nil
}

// Claude Code may put its last response, as comments, above the draft that it hands to an editor.
const (
	responseStart = "# ─── Claude's last response"
	responseEnd   = "\n# ─── Write your reply below this line"
)

// SplitPrompt parts the text of a prompt file into what Claude Code put first, and the user's draft.
func SplitPrompt(file string) (preamble, draft string) {
	firstLine, _, _ := strings.Cut(file, "\n")
	_, afterMarker, found := strings.Cut(file, responseEnd)
	if !found || !strings.Contains(firstLine, responseStart) {
		return "", file
	}
	_, draft, _ = strings.Cut(afterMarker, "\n")
	draft = strings.TrimPrefix(draft, "\r")
	draft = strings.TrimPrefix(draft, "\n")
	return strings.TrimSuffix(file, draft), draft
}
