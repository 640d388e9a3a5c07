package history

import "testing"

func TestARevertedChoreTeachesNothing(t *testing.T) {
	t.Parallel()
	for want, subjects := range map[bool][]string{
		false: {
			"chore: tidy the readme", "chore(release): 1.4.0", "build(deps): bump vite from 5.0.1 to 5.0.2", "v2.1.0",
			"Release 2.1", "Bump version", "Version Packages (#88)", "[maven-release-plugin] prepare release shop-1.2",
			"Update CHANGELOG.md", "Update badges [skip ci]", "WIP", "Merge branch 'main' into tax",
		},
		true: {
			"Cache the totals", "Release the lock before the await", "fix(cart): round once", "Version the API by header",
			"Merge the two carts at login", "Style the receipt", "Wipe the cache at start",
		},
	} {
		for _, subject := range subjects {
			equal(t, subject, Signal{Detail: Detail{Reverts: "a1", Undone: subject}}.UndoesAChange(), want)
		}
	}
}
