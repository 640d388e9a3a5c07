package main

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/project"
	"mull/internal/project/state"
)

// What a project may hold, as holdings gives it.
const (
	allOfShop = "1 seed, 1 lesson, 2 sessions"
	nothing   = "0 seed, 0 lesson, 0 sessions"
)

// Of these shell functions, begin makes a repository that is like no other, and alike a commit that is always the same.
const functions = `alike() { GIT_AUTHOR_DATE='@1700000000 +0000' GIT_COMMITTER_DATE='@1700000000 +0000' git -C "$1" commit -q --allow-empty -m Start; }
begin() { git init -q "$1"; for n in 1 2; do git -C "$1" commit -q --allow-empty -m "Step $n of $2"; done; }; `

// shell runs commands in the home folder.
func (p past) shell(commands string) {
	p.T.Helper()
	cmd := p.Command("sh", "-ec", functions+commands)
	cmd.Dir = p.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		p.T.Fatalf("%s: %v\n%s", commands, err, out)
	}
}

func (p past) in(folder string) past {
	other := *p.Home
	other.Project = p.Path(folder)
	return past{&other}
}

func (p past) holdings() string {
	p.T.Helper()
	s := p.Run("status", "--json")
	return fmt.Sprintf("%s seed, %s lesson, %s sessions", s.Get("seeds.active"), s.Get("lessons.active"), s.Get("sessions"))
}

// output returns both streams of a command that must succeed.
func (p past) output(args ...string) string {
	p.T.Helper()
	out, err := p.Command(p.Mull, args...).CombinedOutput()
	p.Must(err)
	return string(out)
}

// stockedShop has a seed, a lesson, a session that is only in the index, and one that is only a transcript.
func stockedShop(t *testing.T, folder, setUp string) past {
	t.Helper()
	p := newPast(t).in(folder)
	p.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	p.shell(setUp)
	p.Seed("Rounding is odd")
	p.Run("lesson", "add", "Prices are whole cents")
	expired := p.Session("expired", 2*time.Hour, "> Add a gift wrap fee")
	p.Run("history", "index")
	p.Must(os.Remove(p.file(expired)))
	p.Session("unread", time.Hour, "> Test the gift wrap fee")
	return p
}

func TestAProjectIsFollowedWhereThatIsCertain(t *testing.T) {
	t.Parallel()
	const repository = "begin code/shop shop"
	// The folders are visited in the order given: all but the heir must hold nothing.
	for name, c := range map[string]struct {
		setUp, change, heir string
		visits              []string
	}{
		"renamed":             {repository, "mv code/shop code/store", "code/store", nil},
		"its parent renamed":  {repository, "mv code work", "work/shop", nil},
		"a link left behind":  {repository, "mv code/shop store; ln -s ../store code/shop", "store", nil},
		"to another disk":     {repository, "cp -pR code/shop store; rm -rf code/shop", "store", nil},
		"copied and removed":  {repository, "cp -R code/shop store; rm -rf code/shop", "store", nil},
		"with no commit":      {"git init -q code/shop", "mv code/shop store", "store", nil},
		"outside git":         {"mkdir -p code/shop", "mv code/shop store", "store", nil},
		"git begun later":     {"mkdir -p code/shop", repository, "code/shop", nil},
		"cloned again":        {repository, "mv code/shop code/old; git clone -q code/old code/shop", "code/shop", []string{"code/shop", "code/old"}},
		"a copy":              {repository, "cp -pR code/shop store", "code/shop", []string{"store", "code/shop"}},
		"a second clone":      {repository, "git clone -q code/shop store", "code/shop", []string{"store", "code/shop"}},
		"a stranger after":    {repository, "mv code/shop store; begin code/shop blog", "store", []string{"store", "code/shop", "store"}},
		"a stranger first":    {repository, "mv code/shop store; begin code/shop blog", "store", []string{"code/shop", "store", "code/shop"}},
		"a stranger instead":  {repository, "rm -rf code/shop; begin code/shop blog", "", []string{"code/shop"}},
		"only .git moved":     {repository, "mkdir store; mv code/shop/.git store; begin code/shop blog", "store", []string{"code/shop", "store"}},
		"a new plain folder":  {"mkdir -p code/shop", "mv code/shop code/store; mkdir code/shop", "code/store", []string{"code/shop", "code/store"}},
		"a like first commit": {"git init -q code/shop; alike code/shop", "rm -rf code/shop; git init -q code/shop; alike code/shop", "", []string{"code/shop"}},
		"there and back":      {repository, "mv code/shop store; mull --project store seed list; mv store code/shop", "code/shop", nil},
		"beside its worktree": {
			repository, "mv code/shop code/store; git -C code/store worktree add -q ../fee; begin code/shop blog",
			"code/fee", []string{"code/shop", "code/fee"},
		},
		"swapped": {
			repository + "; begin blog blog; mull --project blog history index",
			"mv blog x; mv code/shop blog; mv x code/shop", "blog", []string{"code/shop", "blog", "code/shop"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := stockedShop(t, "code/shop", c.setUp)
			p.shell(c.change)
			if c.visits == nil {
				c.visits = []string{c.heir}
			}
			for _, folder := range c.visits {
				want := nothing
				if folder == c.heir {
					want = allOfShop
				}
				Equal(t, folder, p.in(folder).holdings(), want)
			}
		})
	}
}

func TestAnUncertainMoveTakesTheCommandThatIsHintedAt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setUp, change, heir string }{
		"a clone outlives it": {"begin shop shop", "git clone -q shop store; rm -rf shop", "store"},
		"copied outside git":  {"true", "mkdir 'new disk'; cp -R shop 'new disk'; rm -rf shop", "new disk/shop"},
		"git begun afresh":    {"begin shop shop", "rm -rf shop/.git; begin shop again", "shop"},
	} {
		t.Run(name, func(t *testing.T) {
			p := stockedShop(t, "shop", c.setUp)
			p.shell(c.change)
			heir := p.in(c.heir)
			Equal(t, "before", heir.holdings(), nothing)
			command := regexp.MustCompile(`mull join ~.*`).FindString(heir.output("seed", "list"))
			Contains(t, heir.output("status"), "If so, run: "+command+"\n")
			p.shell("cd '" + c.heir + "'; " + command)
			Equal(t, "after", heir.holdings(), allOfShop)
			Lacks(t, heir.output("status"), "join")
		})
	}
}

func TestAMovedProjectKeepsAllThatIsFiledUnderItsPath(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	p.Run("config", "set", "include", "~/shop")
	for _, name := range []string{"first", "second", "third"} {
		p.Session(name, 3*time.Hour, oneRepeat)
	}
	p.Run("history", "index")
	p.Run("seed", "delete", p.Run("seed", "list").Get(`#(title!="Rounding is odd").id`).Str)
	p.Run("history", "forget", "--yes", p.Session("private", time.Hour, "> Something private").ID)
	p.shell("mv shop store")

	store := p.in("store")
	Contains(t, store.briefed("startup"), "Prices are whole cents")
	store.Run("history", "index")
	Equal(t, "sessions", store.sessions("#"), "5")
	Contains(t, store.sessions("0.resume"), "cd "+store.Project+" && ")
	Equal(t, "commits", store.Run("status", "--json").Get("commits").Int(), 2)
	Equal(t, "found", store.Run("search", "gift").Get("#").Int(), 2)
	// The dismissed suggestion stays away, and cc-reflection finds a seed by this hash.
	Equal(t, "seeds", store.Run("seed", "list").Get("#.project_hash|@ugly").Raw, `["`+project.Hash(store.Project)+`"]`)
}

func TestAMoveBeforeTheFirstLedgerIsFollowed(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	p.shell("rm .local/state/mull/kept/places.json; mv shop store; begin shop blog")
	Equal(t, "the stranger", p.holdings(), nothing)
	Equal(t, "the heir", p.in("store").holdings(), allOfShop)
}

func TestAnExcludedProjectStaysOutWhenItMoves(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	p.Run("config", "set", "--yes", "exclude", "~/shop")
	p.shell("mv shop store")
	Equal(t, "sessions", p.in("store").sessions("#"), "0")
}

func TestAMoveThatWasStoppedIsFinishedByTheNextCommand(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	// The seeds go first, and a file in the way of the lessons stops the move there.
	store := p.in("store")
	obstacle := state.Folder(p.Path(".local/state/mull")).PrivateLessons(store.Project)
	p.Write(obstacle, "")
	p.shell("mv shop store")
	Contains(t, store.output("seed", "list"), "nothing is lost")
	p.Must(os.Remove(obstacle))
	Equal(t, "store", store.holdings(), allOfShop)
}

func TestCodexSessionsArePlacedByTheirRecordedCommitOrRemote(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop; git -C shop remote add origin git@example.com:acme/shop.git")
	for id, recorded := range map[string]string{
		"commit":   `"commit_hash": "` + p.Git("rev-parse", "HEAD") + `"`,
		"remote":   `"repository_url": "https://example.com/acme/shop"`,
		"stranger": `"repository_url": "https://example.com/other/shop"`,
	} {
		const records = `{"timestamp": "2026-03-09T09:00:00Z", "type": "session_meta", "payload": {"id": %q, "cwd": %q, "git": {%s}}}
{"timestamp": "2026-03-09T09:00:01Z", "type": "event_msg", "payload": {"type": "user_message", "message": "Add a fee"}}
`
		p.Write(".codex/sessions/rollout-"+id+".jsonl", fmt.Sprintf(records, id, p.Path(".codex/worktrees/"+id+"/shop"), recorded))
	}
	placed := p.sessions(`#(agent=="codex")#.id`)
	Contains(t, placed, "commit", "remote")
	Lacks(t, placed, "stranger")
}

func TestANewSessionAtTheOldPathIsTheStrangers(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	p.shell("mv shop store; begin shop blog")
	own := p.Session("post", time.Minute, "> Date each post")
	p.Run("history", "index", "--all")
	Equal(t, "the stranger's", p.sessions("#.id"), `["`+own.ID+`"]`)
	Equal(t, "the heir's", p.in("store").holdings(), allOfShop)
}

func TestTheSettingsFollowARenamedParent(t *testing.T) {
	for setting, sessions := range map[string]string{"exclude": "0", "include": "2"} {
		t.Run(setting, func(t *testing.T) {
			p := stockedShop(t, "clients/shop", "begin clients/shop shop")
			p.Run("config", "set", "--yes", setting, "~/clients")
			p.shell("mv clients customers")
			Equal(t, "sessions", p.in("customers/shop").sessions("#"), sessions)
		})
	}
}

func TestIncludingTheNewPlaceOfAProjectDeletesNothing(t *testing.T) {
	p := stockedShop(t, "shop", "begin shop shop")
	p.shell("mv shop store")
	p.in(".").Run("config", "set", "--yes", "include", "~/store")
	Equal(t, "the moved project", p.in("store").holdings(), allOfShop)
}
