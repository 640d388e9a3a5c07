package seeds

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const maxTitleLength = 500

// Kinds returns the kinds that a seed may have.
func Kinds() []string { return []string{"engineering", "product", "process"} }

// Content is the part of a seed that a person or an agent writes.
type Content struct {
	Title       string
	Rationale   string
	Kind        string
	OptionsHint string
	Anchors     []Anchor

	parked    bool
	suggested bool
	// source is the JSON that the content was read from, kept for the fields that mull does not know.
	source jsondoc.Doc
}

// Content returns what was written in the seed.
func (s Seed) Content() Content {
	return Content{
		Title:       s.Title,
		Rationale:   s.Rationale,
		Kind:        s.Kind,
		OptionsHint: s.OptionsHint,
		Anchors:     s.Anchors,
		parked:      s.Parked,
	}
}

// checked returns the content with its title and kind tidied, or says why it cannot be a seed.
func (c Content) checked() (Content, error) {
	// A parked draft is kept byte for byte, whatever it holds.
	validRationale := c.parked || utf8.ValidString(c.Rationale)
	validText := utf8.ValidString(c.Title) && validRationale
	if validText {
		c.Title = decodedTitle(c.Title)
	}
	c.Title = strings.TrimSpace(c.Title)
	c.Kind = strings.ToLower(strings.TrimSpace(c.Kind))
	switch {
	case c.Title == "":
		return c, ErrNoTitle
	case !validText:
		return c, errors.New("the title or rationale is not UTF-8")
	case strings.ContainsFunc(c.Title, unicode.IsControl):
		err := errors.New("the title holds a line break, tab or control character")
		return c, hint.Add(err, "keep it to one line; the rationale takes any text")
	case utf8.RuneCountInString(c.Title) > maxTitleLength:
		err := fmt.Errorf("the title is longer than %d characters", maxTitleLength)
		return c, hint.Add(err, "move the rest into the rationale")
	case c.Kind != "" && !slices.Contains(Kinds(), c.Kind):
		return c, hint.Add(fmt.Errorf("there is no kind %q", c.Kind), "use one of %s", strings.Join(Kinds(), ", "))
	}
	for _, anchor := range c.Anchors {
		endsBeforeItStarts := anchor.LineEnd != 0 && anchor.LineEnd < anchor.LineStart
		if anchor.LineStart < 0 || endsBeforeItStarts {
			return c, fmt.Errorf("the anchor %s has no valid line range", anchor)
		}
	}
	return c, nil
}

// decodedTitle treats a title as the start of a file, since a shell may have cut it from one.
// A title that is not text comes back as it is, for the caller to refuse.
func decodedTitle(title string) string {
	decoded, err := text.DecodeKeepingLineEnds([]byte(title))
	if err != nil {
		return title
	}
	return string(decoded)
}

// ParseContent reads a seed from a file: a JSON object with the store's field
// names, the form that Content.Text writes, or Markdown whose first line is the title.
func ParseContent(data []byte) (Content, error) {
	data, err := text.Decode(data)
	if err != nil {
		return Content{}, err
	}
	source := string(data)
	if match := wholeFence().FindStringSubmatch(source); match != nil {
		source = match[1]
	}
	if jsonStart().MatchString(source) {
		return parseJSONContent([]byte(source))
	}
	return parseTextContent(source)
}

var (
	// Models like to wrap a whole file in a code fence.
	wholeFence = text.Pattern("(?s)^\\s*```\\w*\\s*\n(.*)\n```\\s*$")
	// jsonStart takes in near misses, so that they are refused as JSON and not read as a title.
	jsonStart = text.Pattern(`^\s*(?:(?://.*|/\*(?s:.*?)\*/)\s*)*(?:\[\s*)?\{\s*(?:["'}/]|\w+\s*:|$)`)
)

func parseJSONContent(data []byte) (Content, error) {
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return Content{}, err
	}
	for _, field := range []string{"title", "rationale", "kind", "options_hint"} {
		if kind := doc.Get(field).Type; kind != gjson.String && kind != gjson.Null {
			return Content{}, fmt.Errorf("%q must be text", field)
		}
	}
	switch ttl := doc.Get("ttl_hours"); {
	case ttl.Type == gjson.Null:
		doc = doc.Delete("ttl_hours")
	case ttl.Float() > 0 && !math.IsInf(ttl.Float(), 0):
		doc = doc.Set("ttl_hours", ttl.Float())
	default:
		return Content{}, errors.New(`"ttl_hours" must be a number above 0`)
	}
	for _, anchor := range doc.Get("anchors").Array() {
		if !anchor.IsObject() && anchor.Type != gjson.String {
			return Content{}, errors.New(`each of "anchors" must be an object or "PATH:LINES"`)
		}
	}
	return Content{
		Title:       doc.Get("title").Str,
		Rationale:   doc.Get("rationale").Str,
		Kind:        doc.Get("kind").Str,
		OptionsHint: doc.Get("options_hint").Str,
		Anchors:     parseAnchors(doc.Get("anchors")),
		source:      doc,
	}, nil
}
