package plancheck

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

var (
	fileExtensions = strings.Fields(`
		astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart ejs elm erb erl ex exs
		fish fs gif go gradle graphql groovy h hbs hcl hpp hs htm html ini ipynb java jl jpg js json jsonc
		jsonl jsx kt kts less lock lua m md mdx mjs mk ml mm mod mts nim nix pdf php pl png prisma properties
		proto ps1 py pyi r rb rs rst sass scala scss sh sol sql sum svelte svg swift tf tmpl toml tpl ts tsv
		tsx txt vue xml yaml yml zig zsh`)
	// memberNames are extensions that are common as the names of members too, as in cart.sum and mutex.lock.
	memberNames = strings.Fields("cfg conf fs less lock mod properties sql sum")
	// outputFolders hold what a build or a command will make.
	outputFolders = strings.Fields("build coverage dist node_modules out target tmp")

	// memberCall and productName match what is written like a file's name, such as res.json and Node.js.
	memberCall  = text.Pattern(`(?i)^(res|resp|response|req|request|r|c|ctx|this|self|express|\w+Response)\.`)
	productName = text.Pattern(`^[A-Z][a-z0-9]*\.js$|^(node|next|vue|nuxt|three|d3|chart)\.js$`)
)

// isPath tells a path from the URLs, imports, routes, globs and expressions that look like one.
// In doubt it says no, since a false alarm costs the user a round with the model.
func (t *tree) isPath(ref reference) bool {
	name := ref.path
	hasSlash := strings.Contains(name, "/")
	switch {
	case !startsLikePath(name):
		return false
	case hasSlash && t.existsInProject(name):
		return true
	case isPatternOrExpression(name):
		return false
	case len(ref.ranges) == 0 && (t.isBuildOutput(name) || t.isScriptImport(name)):
		return false
	case filepath.IsAbs(name):
		return t.isAbsolutePath(name)
	case hasSlash:
		return t.isRelativePath(ref)
	}
	return t.isFileName(ref)
}

// startsLikePath rules out a home folder, a package's scope, a variable and a flag.
func startsLikePath(name string) bool {
	return strings.Trim(name, "./") != "" && !strings.ContainsAny(name[:1], "~@$-%")
}

func isPatternOrExpression(name string) bool {
	// Three dots are a real folder's name in a route such as app/[...slug].
	isAbridged := strings.Contains(name, "...") && !strings.Contains(name, "[...")
	return isAbridged || strings.ContainsAny(name, `*?<>{}^$=\:…`)
}

// firstFolder returns the first part of a name, and whether another follows it.
func firstFolder(name string) (folder string, nested bool) {
	folder, _, nested = strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return folder, nested
}

func (t *tree) existsInProject(name string) bool {
	if !t.exists(name) {
		return false
	}
	return !filepath.IsAbs(name) || project.Within(t.root, project.RealPath(name))
}

func (t *tree) isBuildOutput(name string) bool {
	folder, nested := firstFolder(name)
	// The project itself may lie in a folder such as /tmp.
	return nested && slices.Contains(outputFolders, folder) && !project.Within(t.root, name)
}

// isScriptImport covers the names in .js that are no file of the project: a
// relative import, a dependency, or a library such as decimal.js.
func (t *tree) isScriptImport(name string) bool {
	if extension(name) != "js" {
		return false
	}
	first, _, nested := strings.Cut(name, "/")
	if first == "." || first == ".." {
		return true
	}
	if t.isFolder(first) || len(t.find(name)) > 0 {
		return false
	}
	manifest, _ := safefile.Read(t.absolute("package.json"), safefile.MB)
	if bytes.Contains(manifest, []byte(`"`+first+`"`)) {
		return true
	}
	return !nested && !t.hasFilesEndingIn(".js")
}

// isAbsolutePath takes a name outside the project only if it is a missing file below a real folder.
// That leaves out a route such as /api/v1/x.json.
func (t *tree) isAbsolutePath(name string) bool {
	if project.Within(t.root, project.RealPath(name)) {
		return true
	}
	folder, nested := firstFolder(name)
	return nested && hasFileExtension(name) && !t.exists(name) && t.exists("/"+folder)
}

// isRelativePath is for a name that has a slash, and does not exist.
func (t *tree) isRelativePath(ref reference) bool {
	name := ref.path
	folder, _ := firstFolder(name)
	endsInSlash := strings.HasSuffix(name, "/")
	switch {
	case folder == "." || folder == "..":
		// With no extension it is as likely an import, relative to some other file.
		return hasFileExtension(name)
	case t.isFolder(folder):
		// Words in a sentence, such as "seeds/plans", are neither quoted nor end in a slash.
		writtenAsPath := ref.quoted || endsInSlash
		return hasFileExtension(name) || (writtenAsPath && !t.isSymbolOrImport(name))
	case strings.Contains(folder[1:], "."):
		// It starts with a host's name or a file's, as github.com/x/y.go does.
		return false
	}
	return hasFileExtension(name) || (ref.quoted && endsInSlash)
}

// isSymbolOrImport covers a qualified name such as internal/text.Line, and a file without its extension.
func (t *tree) isSymbolOrImport(name string) bool {
	return t.exists(strings.TrimSuffix(name, path.Ext(name))) || t.hasStem(name)
}

// isFileName is for a name with no slash.
func (t *tree) isFileName(ref reference) bool {
	name := ref.path
	hidden := strings.HasPrefix(name, ".")
	if len(ref.ranges) > 0 {
		// Cited lines make a file even of Dockerfile:3 and .npmrc:1.
		return hidden || hasFileExtension(name) || strings.HasSuffix(name, "file") || len(t.find(name)) > 0
	}
	if hidden || !hasFileExtension(name) {
		return false
	}
	return len(t.find(name)) > 0 || !mayBeMemberOrProduct(name)
}

func mayBeMemberOrProduct(name string) bool {
	suffix := extension(name)
	if len(suffix) == 1 || slices.Contains(memberNames, suffix) {
		return true
	}
	return memberCall().MatchString(name) || productName().MatchString(name)
}

func extension(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

func hasFileExtension(name string) bool { return slices.Contains(fileExtensions, extension(name)) }
