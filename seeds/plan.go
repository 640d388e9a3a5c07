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
	data, err := safefile.Read(s.PlanPath(id), maxSeedSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w for %s", ErrNoPlan, id)
	} else if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return "", &damageError{s.PlanPath(id), err}
	}
	return string(data), nil
}

// ReadPlan returns a seed's latest plan.
func (s *Store) ReadPlan(id string) (string, error) {
	result, err := s.ReadResult(id)
	if _, plan, found := strings.Cut(result, resultRule); found && strings.HasPrefix(result, resultHeading) {
		result = plan
	}
	if result = strings.TrimSpace(result); err == nil && result == "" {
		err = fmt.Errorf("%w for %s", ErrNoPlan, id)
	}
	return result, err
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
		return "", hint.Add(&damageError{seed.Path, errors.New(`its "expansions" is not a list`)}, "fix or remove that field")
	}
	return doc.Set("expansions.-1", Expansion{timestamp(tx.now()), conclusion, resultPath}), nil
}

// WriteResult stores a plan and changes nothing else about the seed. An earlier plan is kept.
func (s *Store) WriteResult(id, plan string) (Seed, error) {
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) { return tx.writePlan(seed, plan) })
}

// SavePlan stores a plan with its conclusion, and marks it as waiting. An earlier plan is kept.
func (s *Store) SavePlan(id, plan, conclusion string) (Seed, error) {
	return s.update(id, func(tx *transaction, seed Seed) (jsondoc.Doc, error) {
		doc, err := tx.writePlan(seed, plan)
		if err != nil {
			return "", err
		}
		// A revision that concludes the same is no new finding.
		if last := len(seed.Expansions) - 1; last >= 0 && seed.Expansions[last].Conclusion == conclusion && doc.Get("expansions").IsArray() {
			doc = doc.Set(resultPathField(last), s.PlanPath(seed.ID))
		} else if doc, err = tx.withConclusion(seed, doc, conclusion, s.PlanPath(seed.ID)); err != nil {
			return "", err
		}
		return doc.Set("plan_status", PlanWaiting), nil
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

// writePlan returns the seed with its earlier conclusions pointing at the kept plan.
func (tx *transaction) writePlan(seed Seed, plan string) (jsondoc.Doc, error) {
	doc, path := seed.doc, tx.PlanPath(seed.ID)
	result := fmt.Sprintf("%s**Seed ID:** %s\n**Expanded At:** %s\n%s\n%s\n", resultHeading, seed.ID, timestamp(tx.now()), resultRule, plan)
	if len(result) > maxSeedSize {
		return "", fmt.Errorf("the plan is larger than the limit of %d MB", maxSeedSize/safefile.MB)
	}
	if earlier, err := os.ReadFile(path); err == nil {
		kept := safefile.UnusedName(strings.TrimSuffix(path, "md"), ".md")
		if err := safefile.WriteStaged(tx.stagingDir(), kept, earlier); err != nil {
			return "", err
		}
		for i, expansion := range seed.Expansions {
			if expansion.ResultPath == path && doc.Get("expansions").IsArray() {
				doc = doc.Set(resultPathField(i), kept)
			}
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", &damageError{path, safefile.Cause(err)}
	}
	return doc, safefile.WriteStaged(tx.stagingDir(), path, []byte(result))
}

func resultPathField(index int) string { return fmt.Sprintf("expansions.%d.result_path", index) }
