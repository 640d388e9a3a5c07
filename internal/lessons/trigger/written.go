package trigger

import (
	_ "embed" // for the guide
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/yamldoc"
	"mull/internal/history/shell"
	"mull/internal/text"
)

// Guide teaches a model to write a trigger, as Parse reads it.
//
//go:embed guide.md
var Guide string

const stopName = "stop"

// set gives a field its value, by its name in either spelling.
func (t *Trigger) set(name, value string) error {
	fields := t.Fields()
	at := slices.IndexFunc(fields, func(f Field) bool { return f.Name == strings.ReplaceAll(name, "_", "-") })
	switch {
	case at < 0:
		return fmt.Errorf("a trigger has no %q", name)
	case value == "":
		return fmt.Errorf("%s needs one value", name)
	case *fields[at].Value != "":
		return fmt.Errorf("%s is given twice", name)
	}
	*fields[at].Value = value
	return nil
}

// Parse reads a trigger that is written as the flags of "mull lesson trigger".
func Parse(flags string) (t Trigger, err error) {
	words, err := shell.Words(flags)
	for err == nil && len(words) > 0 {
		flag, isFlag := strings.CutPrefix(words[0], "--")
		name, value, hasValue := strings.Cut(flag, "=")
		words = words[1:]
		switch {
		case !isFlag:
			err = fmt.Errorf("%q is no flag; a value of several words needs quotes", flag)
		case flag == stopName:
			t.Stop = true
		case hasValue || len(words) == 0:
			err = t.set(name, value)
		default:
			err = t.set(name, words[0])
			words = words[1:]
		}
	}
	if err != nil {
		return t, err
	}
	return t.Checked()
}

// Proposed is Parse for a model's flags. Whatever they say, it only reminds, since more is the user's to choose.
func Proposed(flags string) (*Trigger, error) {
	t, err := Parse(flags)
	if err != nil {
		return nil, fmt.Errorf("its trigger was left out: %w", err)
	}
	t.Action = Remind
	return &t, nil
}

// Flags writes the trigger so that both Parse and a shell read it.
func (t Trigger) Flags() string {
	var parts []string
	if t.Stop {
		parts = append(parts, "--"+stopName)
	}
	for _, field := range t.Fields() {
		isDefault := field.Name == "action" && t.Action == Remind
		if *field.Value != "" && !isDefault {
			parts = append(parts, "--"+field.Name+" "+quoted(*field.Value))
		}
	}
	return strings.Join(parts, " ")
}

var plainWord = text.Pattern(`^[\w./:@+-]+$`)

func quoted(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// offerLine is how a seed or a plan offers a trigger.
var offerLine = text.Pattern("(?m)^[*_ -]*Trigger:[*_ ]*`*[ ]?(--.*?)[ `]*$")

// Offer writes the paragraph by which a text offers the trigger, with what its replay showed.
func (t Trigger) Offer(verdict string) string {
	return strings.TrimSpace("Trigger: " + text.Code(t.Flags()) + "\n" + verdict)
}

// OfferedIn returns the flags that a text offers, or "".
func OfferedIn(markdown string) string {
	if match := offerLine().FindStringSubmatch(markdown); match != nil {
		return match[1]
	}
	return ""
}

// Read reads the trigger of a page's frontmatter: a mapping, or one line of flags.
func Read(node yamldoc.Node) (t Trigger, err error) {
	if node.Text != "" {
		return Parse(node.Text)
	}
	if len(node.Fields) == 0 {
		return t, errors.New("it has no fields; they go on the lines below it, indented")
	}
	for _, field := range node.Fields {
		switch value := strings.ToLower(field.Text); {
		case field.Key != stopName:
			err = t.set(field.Key, field.Text)
		case value == "true" || value == "yes":
			t.Stop = true
		case value != "false" && value != "no":
			err = fmt.Errorf("stop is %q: it must be true or false", field.Text)
		}
		if err != nil {
			return t, err
		}
	}
	return t.Checked()
}

// YAML writes the trigger as the fields of a mapping, each indented.
func (t Trigger) YAML() string {
	var out strings.Builder
	if t.Stop {
		out.WriteString("  stop: true\n")
	}
	for _, field := range t.Fields() {
		if *field.Value != "" {
			out.WriteString("  " + yamldoc.Text(strings.ReplaceAll(field.Name, "-", "_"), *field.Value))
		}
	}
	return out.String()
}

// String says in words what the trigger does.
func (t Trigger) String() string {
	verbs := map[Action]string{Remind: "Remind the agent", Ask: "Ask you", Block: "Block the agent"}
	said := verbs[t.Action] + " before " + t.Moment()
	for _, condition := range []struct{ value, words string }{
		{t.Text, "if the text matches %s"},
		{t.Branch, "on the branch %s"},
		{t.AfterEdit, "after an edit to %s"},
		{t.UnlessRan, "unless %s has passed"},
		{t.UnlessEdited, "unless %s was edited"},
	} {
		if condition.value != "" {
			said += ", " + fmt.Sprintf(condition.words, text.Code(condition.value))
		}
	}
	return said
}

// Moment names what the trigger comes before.
func (t Trigger) Moment() string {
	switch {
	case t.Stop:
		return "the end of a turn with edits"
	case t.Edit != "":
		return "an edit to " + text.Code(t.Edit)
	}
	return text.Code(t.Command)
}

// Remedy tells the agent what would satisfy the trigger, if anything would.
func (t Trigger) Remedy() string {
	var ways []string
	if t.UnlessRan != "" {
		ways = append(ways, "have "+text.Code(t.UnlessRan)+" pass")
	}
	if t.UnlessEdited != "" {
		ways = append(ways, "update "+text.Code(t.UnlessEdited))
	}
	if len(ways) == 0 {
		return ""
	}
	return "To meet it, " + strings.Join(ways, ", or ") + "."
}
