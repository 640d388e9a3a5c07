package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
)

const (
	claudeFile      = "CLAUDE.md"
	localClaudeFile = "CLAUDE.local.md"
	// deepestImport is how many levels of imports claude follows.
	deepestImport = 4
)

var (
	claudeFileNames = []string{claudeFile, ".claude/" + claudeFile, localClaudeFile}
	agentsFileNames = []string{project.AgentsFile, ".claude/" + project.AgentsFile}
)

// InstructionFiles follows the order in which claude loads them.
func (h Host) InstructionFiles(place host.Place, projectFiles []string) []host.InstructionFile {
	l := h.readLayers(place)
	list := l.newInstructionList()
	if h.managedDir != "" {
		list.add(source{level: host.ManagedLevel}.file(filepath.Join(h.managedDir, claudeFile), host.MainFile), "", 0)
	}
	if words, path := l.managedValue("claudeMd"); words.Str != "" {
		setting := source{level: host.ManagedLevel}.file(path, host.SettingText)
		setting.Text = words.Str
		list.files = append(list.files, setting)
	}
	user := source{level: host.UserLevel}
	list.add(user.file(filepath.Join(h.Dir, claudeFile), host.MainFile), "", 0)
	list.addRules(user, filepath.Join(h.Dir, "rules"))
	list.addProject(projectFiles)
	list.addMemory(h.memoryDir(l, place.Project.Identity))
	return list.files
}

// projectInstructionFiles returns those of the project's root and the folders above it.
func (l *layers) projectInstructionFiles() []host.InstructionFile {
	list := l.newInstructionList()
	list.addProject(nil)
	return list.files
}

// instructionList gathers the files of one place.
type instructionList struct {
	*layers
	denied host.Denied
	// excluded are the globs of claudeMdExcludes.
	excluded []string
	files    []host.InstructionFile
	// seen has the real paths of the files.
	seen map[string]bool
}

func (l *layers) newInstructionList() *instructionList {
	list := &instructionList{layers: l, denied: l.denied(), seen: map[string]bool{}}
	// The project's own list counts whether or not it is trusted, since a check-out in CI never is.
	for _, each := range l.all() {
		for _, glob := range each.Get("claudeMdExcludes").Array() {
			list.excluded = append(list.excluded, glob.Str)
		}
	}
	return list
}

// source is what the files of one folder have in common.
type source struct {
	level host.Level
	// bound is the folder that their links and imports may not leave.
	bound string
	// when is set if they are not given at the start.
	when string
}

func (s source) file(path string, kind host.FileKind) host.InstructionFile {
	file := host.InstructionFile{Path: path, Level: s.level, Kind: kind, Loaded: host.AtStart, Why: s.when}
	if s.when != "" {
		file.Loaded = host.OnDemand
	}
	if s.level == host.ProjectLevel && filepath.Base(path) == localClaudeFile {
		file.Level = host.LocalLevel
	}
	return file
}

// addProject adds the files of each folder from the top down to the root, and then those of the subfolders.
func (list *instructionList) addProject(projectFiles []string) {
	folders := []string{list.root}
	for dir := list.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = slices.Insert(folders, 0, filepath.Dir(dir))
	}
	rival := list.rivalOfAgentsFiles(folders)
	folders = append(folders, subfoldersWithInstructions(list.root, projectFiles)...)
	for _, dir := range folders {
		from := list.sourceAt(dir)
		for _, path := range claudeFilesIn(dir) {
			list.add(from.file(path, host.MainFile), from.bound, 0)
		}
		list.addRules(from, filepath.Join(dir, ".claude", "rules"))
	}
	// These come last, so that one which a Claude file imports or links to is listed as given.
	for _, dir := range folders {
		from := list.sourceAt(dir)
		for _, name := range agentsFileNames {
			file := from.file(filepath.Join(dir, name), host.MainFile)
			if rival != "" {
				file.Loaded = host.Never
				file.TurnedOffBy = rival
				file.Why = filepath.Base(rival) + " turns it off"
			}
			list.add(file, from.bound, 0)
		}
	}
}

func (list *instructionList) sourceAt(dir string) source {
	below, inProject := project.Rebase(dir, list.root, ".")
	switch {
	case !inProject:
		return source{level: host.ParentLevel, bound: dir}
	case dir == list.root:
		return source{level: host.ProjectLevel, bound: list.root}
	}
	return source{level: host.ProjectLevel, bound: list.root, when: "with " + filepath.Clean(below) + "/"}
}

// rivalOfAgentsFiles returns the nearest file that makes claude pass over every AGENTS.md, or "".
func (list *instructionList) rivalOfAgentsFiles(folders []string) string {
	reads, _ := list.value(`pluginConfigs.agents-md\@builtin.options.instructionFiles`)
	if strings.Contains(reads.Str, "agents-md") {
		return ""
	}
	for _, dir := range slices.Backward(folders) {
		for _, path := range claudeFilesIn(dir) {
			// The user's own file may lie above the project, and turns nothing off.
			isUsers := dir != list.root && list.seen[project.RealPath(path)] || dir == list.home && filepath.Dir(path) != dir
			if !isUsers {
				return path
			}
		}
	}
	return ""
}

func subfoldersWithInstructions(root string, projectFiles []string) (folders []string) {
	for _, name := range projectFiles {
		if base := filepath.Base(name); base != claudeFile && base != localClaudeFile && base != project.AgentsFile {
			continue
		}
		dir := strings.TrimSuffix(filepath.Dir(filepath.Join(root, name)), "/.claude")
		if dir != root {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func claudeFilesIn(dir string) []string {
	var paths []string
	for _, name := range claudeFileNames {
		if path := filepath.Join(dir, name); safefile.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (list *instructionList) addRules(from source, dir string) {
	if from.bound != "" && !project.Within(from.bound, project.RealPath(dir)) {
		return
	}
	// A folder that cannot be listed gives claude no rules either.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(name) == ".md" {
			list.add(from.file(filepath.Join(dir, name), host.RuleFile), from.bound, 0)
		}
		return nil
	})
}

// add reads a file, if it is there and is not listed yet, and then what it imports.
func (list *instructionList) add(file host.InstructionFile, bound string, depth int) {
	if !list.claim(file.Path) {
		return
	}
	file.Text, file.Unread = host.ReadInstructions(file.Path, bound, list.denied)
	if file.Kind == host.RuleFile {
		var header frontmatter
		header, file.Text = cutFrontmatter(file.Text)
		if globs := header.globs(); len(globs) > 0 {
			file.Loaded = host.OnDemand
			file.Why = "with " + strings.Join(globs, ", ")
		}
	}
	file.Text = withoutComments(file.Text)
	if list.isExcluded(file) {
		file.Loaded = host.Elsewhere
		file.Why = "claudeMdExcludes drops it"
	}
	at := len(list.files)
	list.files = append(list.files, file)
	if !file.IsGiven() {
		return
	}
	for _, mention := range importsIn(file.Text) {
		path := list.importPath(file.Path, mention.Written)
		if !safefile.Exists(path) {
			list.files[at].MissingImports = append(list.files[at].MissingImports, mention)
		}
		list.add(importedBy(file, path, depth+1), bound, depth+1)
	}
}

// claim reports whether there is a file at path that is not listed yet.
func (list *instructionList) claim(path string) bool {
	target := project.RealPath(path)
	info, err := os.Stat(target)
	if err != nil || info.IsDir() || list.seen[target] {
		return false
	}
	list.seen[target] = true
	return true
}

func (list *instructionList) isExcluded(file host.InstructionFile) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file.Path) }
	return file.Level != host.ManagedLevel && slices.ContainsFunc(list.excluded, matches)
}

func (list *instructionList) importPath(parent, written string) string {
	if rest, fromHome := strings.CutPrefix(written, "~/"); fromHome {
		return filepath.Join(list.home, rest)
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(filepath.Dir(parent), written)
}

func importedBy(parent host.InstructionFile, path string, depth int) host.InstructionFile {
	file := host.InstructionFile{
		Path:       path,
		Level:      parent.Level,
		Kind:       host.ImportedFile,
		Loaded:     parent.Loaded,
		Why:        parent.Why,
		ImportedBy: parent.Path,
	}
	if depth > deepestImport {
		file.Loaded = host.Never
		file.Why = "imports are followed only four levels deep"
	}
	return file
}
