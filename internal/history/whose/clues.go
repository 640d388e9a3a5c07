// Package whose says which repository a session belonged to, when its folder is gone.
//
// What git itself recorded is proof: the folder in its list of worktrees, a commit, a remote. A branch, the files
// and the folder's name are signs, of which it takes two, or one that is hard to come by twice. Whatever fits
// two repositories decides nothing.
package whose

import (
	"hash/fnv"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Format must change whenever Clues does, or the way that they are gathered.
const Format = "mull clues 1"

// Clues are what a session tells of its repository. They hold no text, since the session may be one that is not kept.
type Clues struct {
	Commits  []string
	Remotes  []key
	Branches []Branch
	Files    []File
}

// key stands for a name.
type key uint64

func keyOf(name string) key {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(name))
	return key(sum.Sum64())
}

// Branch is one that not every repository has.
type Branch struct {
	Name key
	// Words counts those of its name that are not everyday ones.
	Words int
}

// File is one that not every repository has.
type File struct {
	// Paths are from the session's folder and from the few above it, any of which may have been the root.
	Paths [4]key
}

const mostOfAKind = 100

func add[T comparable](list *[]T, value T) {
	if len(*list) < mostOfAKind && !slices.Contains(*list, value) {
		*list = append(*list, value)
	}
}

// AddCommit takes one that the session began at or made.
func (c *Clues) AddCommit(id string) {
	if id != "" {
		add(&c.Commits, strings.Clone(id))
	}
}

// AddRemote takes one that the host recorded, or that the session pushed to or fetched from.
func (c *Clues) AddRemote(name string) {
	if name != "" {
		add(&c.Remotes, keyOf(name))
	}
}

// AddBranch takes one that the session was on.
func (c *Clues) AddBranch(name string) {
	if words := rareWords(name); words > 0 {
		add(&c.Branches, Branch{Name: keyOf(name), Words: words})
	}
}

// AddFile takes one that the session read or edited, by its path from the folder dir.
func (c *Clues) AddFile(dir, name string) {
	// Whatever begins with a dot is some tool's, and the same wherever that is used.
	if strings.HasPrefix(name, ".") || rareWords(strings.TrimSuffix(name, path.Ext(name))) == 0 {
		return
	}
	// So is most of what a root holds that has no name of the author's own.
	if !strings.Contains(name, "/") && isBoilerplate(name) {
		return
	}
	var file File
	for i := range file.Paths {
		file.Paths[i] = keyOf(name)
		name = path.Base(dir) + "/" + name
		dir = path.Dir(dir)
	}
	add(&c.Files, file)
}

func isBoilerplate(name string) bool {
	stem, rest, _ := strings.Cut(name, ".")
	isShouted := stem == strings.ToUpper(stem)
	isSetting := slices.Contains([]string{".json", ".toml", ".yaml", ".yml", ".lock", ".xml", ".cfg", ".ini"}, path.Ext(name))
	return isShouted || isSetting || rest == "" || strings.Contains(name, "config")
}

// everyday are the words that the branches and paths of any repository have.
var everyday = strings.Fields(`
	main master trunk head default develop development dev staging stage production prod next stable beta canary
	release releases hotfix fix fixes bugfix bug bugs feat feature features chore refactor cleanup update updates
	add new old wip temp tmp work patch issue pr task test tests testing spec typo lint ci deps gh pages my the
	readme license changelog contributing claude codex agents docs doc src lib app apps cmd pkg internal bin scripts
	index init mod go sum package packages setup config settings conftest requirements build gradle
	util utils helpers types common core api server client cli models views urls routes components ui public
	page layout globals global styles style css`)

// rareWords counts the words of a name that are not everyday ones. A number counts only beside such a word.
func rareWords(name string) int {
	words, numbers := 0, 0
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), isSeparator) {
		switch {
		case strings.Trim(word, "v0123456789x") == "":
			numbers = 1
		case !slices.Contains(everyday, word):
			words++
		}
	}
	if words == 0 {
		return 0
	}
	return words + numbers
}
