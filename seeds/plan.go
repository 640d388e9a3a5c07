package seeds

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const (
	resultHeading = "# Reflection Result\n"
	resultRule    = "\n---\n"
)

// ErrNoPlan means that a seed has no saved plan.
var ErrNoPlan = errors.New("no plan is saved")

// PlanPath is where the latest plan of the seed with this whole id is kept.
func (s *Store) PlanPath(id string) string { return filepath.Join(s.dir, "results", id+"-result.md") }

// ReadResult returns the file of a seed's latest plan, heading and all.
func (s *Store) ReadResult(id string) (string, error) {
	if _, isID := timeOfID(id); !isID {
		return "", fmt.Errorf("%w for %q", ErrNoPlan, id)
	}
	data, err := maxSeedSize.Read(s.PlanPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w for %s", ErrNoPlan, id)
	}
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return "", &damageError{s.PlanPath(id), err}
	}
	return string(data), nil
}

// ReadPlan returns a seed's latest plan, without the file's heading.
func (s *Store) ReadPlan(id string) (string, error) {
	plan, err := s.ReadResult(id)
	if err != nil {
		return "", err
	}
	if _, below, found := strings.Cut(plan, resultRule); found && strings.HasPrefix(plan, resultHeading) {
		plan = below
	}
	plan = strings.TrimSpace(plan)
	if plan == "" {
		return "", fmt.Errorf("%w for %s", ErrNoPlan, id)
	}
	return plan, nil
}

// Conclude records what an investigation found. resultPath may be empty.
func (s *Store) Conclude(id, conclusion, resultPath string) (Seed, error) {
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) {
		return tx.withConclusion(seed, seed.doc, conclusion, resultPath)
	})
}

func (tx *transaction) withConclusion(seed Seed, doc jsondoc.Doc, conclusion, resultPath string) (jsondoc.Doc, error) {
	if !doc.Get("status").Exists() {
		doc = doc.Set("status", "active")
	}
	if list := doc.Get("expansions"); list.Type == gjson.Null {
		doc = doc.Set("expansions", []Expansion{})
	} else if !list.IsArray() {
		damage := &damageError{seed.Path, errors.New(`its "expansions" is not a list`)}
		return "", hint.Add(damage, "fix or remove that field")
	}
	expansion := Expansion{Timestamp: timestamp(tx.now()), Conclusion: conclusion, ResultPath: resultPath}
	return doc.Set("expansions.-1", expansion), nil
}

// WriteResult stores a plan and changes nothing else about the seed. An earlier plan is kept.
func (s *Store) WriteResult(id, plan string) (Seed, error) {
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) {
		return tx.writePlan(seed, plan)
	})
}

// SavePlan stores a plan with its conclusion, and marks it as waiting. An earlier plan is kept.
func (s *Store) SavePlan(id, plan, conclusion string) (Seed, error) {
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) {
		doc, err := tx.writePlan(seed, plan)
		if err != nil {
			return "", err
		}
		last := len(seed.Expansions) - 1
		concludesTheSame := last >= 0 && seed.Expansions[last].Conclusion == conclusion
		if concludesTheSame && doc.Get("expansions").IsArray() {
			// Such a revision is no new finding, so the last one points at it.
			doc = doc.Set(resultPathField(last), s.PlanPath(seed.ID))
		} else {
			doc, err = tx.withConclusion(seed, doc, conclusion, s.PlanPath(seed.ID))
		}
		if err != nil {
			return "", err
		}
		return doc.Delete("outcome").Delete("outcome_note").Set("plan_status", PlanWaiting), nil
	})
}

// PlanStatus is what has become of a seed's latest plan. It is empty for a plan that mull did not make.
type PlanStatus string

// A plan waits until the user inserts or dismisses it.
const (
	PlanWaiting   PlanStatus = "waiting"
	PlanInserted  PlanStatus = "inserted"
	PlanDismissed PlanStatus = "dismissed"
)

// MarkPlan records what the user did with a seed's plan.
func (s *Store) MarkPlan(id string, status PlanStatus) (Seed, error) {
	return s.set(id, "plan_status", status)
}

// writePlan writes the plan's file. It returns the seed's JSON as keepEarlierPlan leaves it.
func (tx *transaction) writePlan(seed Seed, plan string) (jsondoc.Doc, error) {
	facts := fmt.Sprintf("**Seed ID:** %s\n**Expanded At:** %s\n", seed.ID, timestamp(tx.now()))
	result := resultHeading + facts + resultRule + "\n" + plan + "\n"
	if err := maxSeedSize.Check(tx.PlanPath(seed.ID), len(result)); err != nil {
		return "", err
	}
	doc, err := tx.keepEarlierPlan(seed)
	if err != nil {
		return "", err
	}
	return doc, maxSeedSize.WriteStaged(tx.stagingDir(), tx.PlanPath(seed.ID), []byte(result))
}

// keepEarlierPlan copies the seed's plan, if it has one, to a name of its own.
// It returns the seed's JSON with the earlier conclusions pointing at the copy.
func (tx *transaction) keepEarlierPlan(seed Seed) (jsondoc.Doc, error) {
	path := tx.PlanPath(seed.ID)
	earlier, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return seed.doc, nil
	}
	if err != nil {
		return "", &damageError{path, safefile.Cause(err)}
	}
	kept := safefile.UnusedName(strings.TrimSuffix(path, "md"), ".md")
	if err := maxSeedSize.WriteStaged(tx.stagingDir(), kept, earlier); err != nil {
		return "", err
	}
	doc := seed.doc
	for i, expansion := range seed.Expansions {
		if expansion.ResultPath == path && doc.Get("expansions").IsArray() {
			doc = doc.Set(resultPathField(i), kept)
		}
	}
	return doc, nil
}

func resultPathField(index int) string { return fmt.Sprintf("expansions.%d.result_path", index) }
