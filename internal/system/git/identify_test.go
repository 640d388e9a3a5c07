package git

import "testing"

func TestARemoteHasOneNameAndNoPassword(t *testing.T) {
	for _, url := range []string{
		"git@example.com:Acme/Shop.git",
		"example.com:acme/shop",
		"ssh://git@example.com:2222/acme/shop.git/",
		"https://me:p@ss@example.com/acme/shop",
	} {
		if got := RemoteName(url); got != "example.com/acme/shop" {
			t.Errorf("%s is %s", url, got)
		}
	}
}
