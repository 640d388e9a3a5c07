package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/text"
)

var gitHubReaders = []string{
	"issue view", "issue list", "pr view", "pr list", "pr diff", "pr checks", "run view", "run list",
	"release view", "release list", "label list", "repo view", "api",
}

// gitHubFlags leaves out those that pick a repository or a host, open a browser, or make a request that writes.
var gitHubFlags = flags{
	switches: "-c --comments --name-only --log --log-failed --paginate --draft --required",
	valued: "-q --jq --json -L --limit -s --state -S --search -l --label -m --milestone -A --author --assignee " +
		"--base --head --branch --workflow --status --job",
}

var (
	// localItem matches a number, a branch or a tag, and no address of another repository's.
	localItem = text.Pattern(`^#?\w[\w./-]*$`)
	// localEndpoint matches the parts of the API that tell of this repository's issues and pull requests.
	localEndpoint = text.Pattern(`^/?repos/\{owner\}/\{repo\}/(issues|pulls|milestones|labels|releases)[\w/]*(\?[\w=&,-]*)?$`)
	// widensSearch matches the terms that add other repositories to a search, or break out of the brackets around it.
	widensSearch = text.Pattern(`(?i)\b(repo|org|user|owner):|\bOR\b.*[()]|[()].*\bOR\b`)
)

func checkGitHub(c command) error {
	at := slices.IndexFunc(gitHubReaders, func(start string) bool { return startsWith(c.args, start) })
	if at < 0 {
		return fmt.Errorf("gh may only read this repository, with one of: %s", strings.Join(gitHubReaders, ", "))
	}
	verb := gitHubReaders[at]
	given, err := gitHubFlags.parse(c.name, c.args[len(strings.Fields(verb)):])
	if err != nil {
		return err
	}
	isLocal := localItem()
	if verb == "api" {
		isLocal = localEndpoint()
	}
	for _, operand := range given.operands {
		if verb == "repo view" || !isLocal.MatchString(operand) {
			return errors.New("gh may only read this repository: give a number, or a path such as repos/{owner}/{repo}/issues")
		}
	}
	for _, option := range given.flags {
		if isAmong(option.name, "-q --jq") {
			err = gravest(err, checkJqFilter(option.value))
		} else if widensSearch().MatchString(option.value) {
			return errors.New("gh may only search this repository")
		}
	}
	if err != nil {
		return err
	}
	showsChanges := verb == "api" || verb == "pr diff" && !given.has("--name-only")
	if showsChanges && c.Denied.Reaches(c.Readable[0]) {
		return fmt.Errorf("the user's rules deny some files, which gh %s could print", verb)
	}
	return c.checkSameRepository()
}
