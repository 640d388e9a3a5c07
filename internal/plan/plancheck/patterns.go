package plancheck

import "mull/internal/text"

// These are the pieces of the patterns below.
const (
	codeSpan = "`[^`]+`"
	// emphasis is any marks of bold, italics or code that stand between a path and its context.
	emphasis  = "[*_`]*"
	listJoint = `(?:, and |, | and | or )`

	// oneRange matches 3, L3, 3-9, 3..9 and "3 to 9". rangeList captures one or more of them.
	oneRange  = `L?\d+(?:(?:\s?[-–]\s?|\.\.| to )L?\d+)?`
	rangeList = `(` + oneRange + `(?:(?:, ?| and )` + oneRange + `)*)`

	// A word ends at a space or at punctuation, but keeps the brackets in app/(shop)/[id]/page.tsx.
	wordLetter      = `[^\s()\[\]"'“”‘’,;|，。、；：（）「」` + "`]"
	bracketedFolder = `\([\w.-]+\)/|\[+[\w.-]+\]+[/.]`
	wholeWord       = `(?:` + wordLetter + `|` + bracketedFolder + `)+`

	// unspacedLetter is one of Chinese, Japanese or Korean, where no space sets a path off.
	unspacedLetter = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]`
)

var (
	word           = text.Pattern(wholeWord)
	codeSpanOrWord = text.Pattern(codeSpan + `|` + wholeWord)
	// pathInUnspacedText captures the ASCII path in a run of such letters.
	pathInUnspacedText = text.Pattern(`^` + unspacedLetter + `*([A-Za-z][!-~]*\.[!-~]+)(?:` + unspacedLetter + `.*)?$`)
)

// These find the lines that a plan cites.
var (
	// attachedLines captures the path and the lines of a.ts:3-9, a.ts#L3 and a.ts:3:14.
	attachedLines = text.Pattern(`^(.*?)(?::|#)` + rangeList + `(?::\d+)?$`)
	// linesAfter matches what follows the path in "a.ts (lines 3-9)" or "a.ts at line 3".
	linesAfter = text.Pattern(`(?i)^` + emphasis + `(?::|[,\s]*\(?(?:at |on |around )?(?:lines? |L))` + rangeList)
	// linesBefore matches what precedes the path in "lines 3-9 of a.ts".
	linesBefore = text.Pattern(`(?i)\blines? ` + rangeList + ` (?:of|in) ` + emphasis + `$`)
)

// These are the words by which a plan says that a path does not exist.
const (
	foreignMark    = `[(\[](?:an |both |all )?(?:outside|example)`
	wordsAfterPath = foreignMark + `|[(\[](?:a |both |all )?(?:new|gone|missing|deleted|removed|create|to (?:be )?(?:create|add))` +
		`|new (?:file|folder|directory)\b` +
		`|(?:does not|doesn't|no longer) exist` +
		`|is (?:absent|missing|gone)`
	wordsBeforePath = `\bcreate(?: a| an| the)?(?: new)?(?: \w+)??` +
		`|\b(?:writ|generat)(?:e|es|ing)` +
		`|\bnew (?:\w+ )?(?:file|folder|directory)s?` +
		`|\b(?:is|has|have|with) no` +
		`|\b(?:a|add) new` +
		`|[(\[]new[)\]]`
)

// One mark covers a whole list of paths, so other paths may stand between it and the one in question.
var (
	markAfter = text.Pattern(`(?i)^` + emphasis + `(?:` + listJoint + codeSpan + `)*[\s,:—–-]*` + emphasis +
		`(?:` + wordsAfterPath + `)`)
	foreignAfter = text.Pattern(`(?i)^` + emphasis + `(?:` + listJoint + codeSpan + `)*\s*` + emphasis + foreignMark + `s?[)\]]`)
	markBefore   = text.Pattern(`(?i)(?:` + wordsBeforePath + `)` + emphasis + `:?` + emphasis +
		` (?:` + codeSpan + listJoint + `)*` + emphasis + `$`)
)
