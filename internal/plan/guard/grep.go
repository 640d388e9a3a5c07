package guard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
)

var grepFlags = flags{
	numbers: true,
	switches: "-a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -r -R -s -v -w -x --color --colour --count " +
		"--extended-regexp --fixed-strings --perl-regexp --files-with-matches --files-without-match --ignore-case " +
		"--invert-match --line-number --line-buffered --line-regexp --word-regexp --no-filename --with-filename " +
		"--no-messages --only-matching --quiet --recursive --dereference-recursive --text --null --no-group-separator",
	valued: "-A -B -C -e -f -m --after-context --before-context --context --max-count --regexp --file " +
		"--include --exclude --exclude-dir --binary-files",
}

func checkGrep(c command) error {
	given, err := grepFlags.parse(c.name, c.args)
	if err != nil {
		return err
	}
	if slices.Contains(c.args, "--context") {
		// Versions of grep differ on whether the next word is its value.
		return errors.New("write --context=N or -C N")
	}
	included, excluded := given.values("--include"), given.values("--exclude")
	// GNU's grep searches a file that no filter matches, unless the first filter is an --include.
	first := slices.IndexFunc(given.flags, func(f flag) bool { return isAmong(f.name, "--include --exclude") })
	onlyIncluded := first >= 0 && given.flags[first].name == "--include"
	// A host may put ugrep in grep's place. That reads a folder's own files unasked, and takes -5 for a depth.
	s := search{
		command:      c,
		recursive:    given.has("-r -R --recursive --dereference-recursive " + countFlag),
		followsLinks: given.has("-R --dereference-recursive"),
		advice:       "--include for the files you want or --exclude='.env*'",
		skipsFile: func(path string) bool {
			return !anyGlob(included, mayMatch, path) && (onlyIncluded || anyGlob(excluded, surelyMatches, path))
		},
		skipsFolder: func(path string) bool { return anyGlob(given.values("--exclude-dir"), surelyMatches, path) },
	}
	paths := searchedPaths(given)
	if len(paths) == 0 && s.recursive {
		paths = []string{"."}
	}
	return gravest(c.checkFiles(given.values("-f --file")), s.check(paths))
}

var ripgrepFlags = flags{
	switches: "-a -b -c -F -H -i -I -l -L -n -N -o -p -P -q -s -S -u -U -v -w -x -0 -. --count --count-matches " +
		"--files --files-with-matches --files-without-match --fixed-strings --follow --heading --no-heading --hidden " +
		"--ignore-case --smart-case --case-sensitive --invert-match --json --line-number --no-line-number --column " +
		"--multiline --multiline-dotall --no-filename --with-filename --no-ignore --no-ignore-vcs --no-messages " +
		"--only-matching --pcre2 --quiet --stats --text --trim --vimgrep --word-regexp --line-regexp --null --no-config",
	valued: "-A -B -C -d -e -f -g -m -M -r -t -T --after-context --before-context --context --color --file --glob " +
		"--iglob --max-columns --max-count --max-depth --max-filesize --regexp --replace --sort --sortr --type --type-not",
}

func checkRipgrep(c command) error {
	given, err := ripgrepFlags.parse(c.name, c.args)
	if err != nil {
		return err
	}
	filter := ripgrepFilter{
		types: given.values("-t --type"),
		// The user's file of default flags may hold any of them.
		showsHidden: given.has("-u -. --hidden") || os.Getenv("RIPGREP_CONFIG_PATH") != "",
	}
	// rg ranks every --iglob after every --glob, and drops the sign from -g=x.
	for _, glob := range slices.Concat(given.values("-g --glob"), given.values("--iglob")) {
		filter.globs = append(filter.globs, strings.TrimPrefix(glob, "="))
	}
	s := search{
		command:      c,
		recursive:    true,
		followsLinks: given.has("-L --follow"),
		advice:       "-g '!.env*' as the last glob",
		skipsFile:    filter.skipsFile,
		skipsFolder:  filter.excludes,
	}
	paths := searchedPaths(given)
	if given.has("--files") {
		// It lists names, as find does.
		s.skipsFile = func(string) bool { return true }
	}
	if len(paths) == 0 && !c.piped {
		paths = []string{"."}
	}
	return gravest(c.checkFiles(given.values("-f --file")), s.check(paths))
}

// ripgrepFilter tells which files rg is sure to pass over.
type ripgrepFilter struct {
	globs, types []string
	showsHidden  bool
}

// excludes reports whether the last glob that matches is one that leaves the path out.
func (f ripgrepFilter) excludes(path string) bool {
	for _, glob := range slices.Backward(f.globs) {
		unwanted, isNegated := strings.CutPrefix(glob, "!")
		if isNegated && surelyMatches(strings.TrimPrefix(unwanted, "**/"), path) {
			return true
		}
		if !isNegated && mayMatch(glob, path) {
			return false
		}
	}
	return false
}

func (f ripgrepFilter) skipsFile(path string) bool {
	wanted := slices.DeleteFunc(slices.Clone(f.globs), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	switch {
	case f.excludes(path):
		return true
	case len(wanted) > 0:
		// A glob brings in even a file that is hidden or ignored.
		return !anyGlob(wanted, mayMatch, path)
	case !project.IsSecret(path):
		return false
	case len(f.types) > 0:
		// So does a type. The shells' types have .env, and a name such as .env.json has the type of its ending.
		isOfShell := func(name string) bool { return strings.HasSuffix(name, "sh") || name == "all" }
		hasNoType := isAmong(filepath.Ext(path), ".env .local .example .sample .development .production .test")
		return hasNoType && !slices.ContainsFunc(f.types, isOfShell)
	}
	return !f.showsHidden && !isUnignored(path)
}

// isUnignored reports whether a line such as !.env.example may make rg search a hidden file.
func isUnignored(path string) bool {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		for _, name := range []string{".gitignore", ".ignore", ".rgignore", ".git/info/exclude"} {
			data, _ := safefile.Read(filepath.Join(folder, name), 64*safefile.MB)
			for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
				glob, isException := strings.CutPrefix(strings.TrimSpace(line), "!")
				if isException && !strings.HasSuffix(glob, "/") && mayMatch(glob, path) {
					return true
				}
			}
		}
		if folder == filepath.Dir(folder) {
			return false
		}
	}
}
