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

	parked, suggested bool
	source            jsondoc.Doc // the JSON it was read from, for the fields that mull does not know
}

// Content returns what was written in the seed.
func (s Seed) Content() Content {
	return Content{Title: s.Title, Rationale: s.Rationale, Kind: s.Kind, OptionsHint: s.OptionsHint, Anchors: s.Anchors, parked: s.Parked}
}

func (c Content) checked() (Content, error) {
	c.Title = strings.TrimSpace(strings.TrimPrefix(c.Title, "\ufeff"))
	c.Kind = strings.ToLower(strings.TrimSpace(c.Kind))
	switch {
	case c.Title == "":
		return c, ErrNoTitle
	case !utf8.ValidString(c.Title) || !c.parked && !utf8.ValidString(c.Rationale):
		return c, errors.New("the title or rationale is not UTF-8")
	case strings.ContainsFunc(c.Title, unicode.IsControl):
		return c, hint.Add(errors.New("the title holds a line break, tab or control character"), "keep it to one line; the rationale takes any text")
	case utf8.RuneCountInString(c.Title) > maxTitleLength:
		return c, hint.Add(fmt.Errorf("the title is longer than %d characters", maxTitleLength), "move the rest into the rationale")
	case c.Kind != "" && !slices.Contains(Kinds(), c.Kind):
		return c, hint.Add(fmt.Errorf("there is no kind %q", c.Kind), "use one of %s", strings.Join(Kinds(), ", "))
	}
	for _, anchor := range c.Anchors {
		if anchor.LineStart < 0 || anchor.LineEnd != 0 && anchor.LineEnd < anchor.LineStart {
			return c, fmt.Errorf("the anchor %s has no valid line range", anchor)
		}
	}
	return c, nil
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
		Title: doc.Get("title").Str, Rationale: doc.Get("rationale").Str, Kind: doc.Get("kind").Str,
		OptionsHint: doc.Get("options_hint").Str, Anchors: parseAnchors(doc.Get("anchors")), source: doc,
	}, nil
}
