package redact

import (
	"cmp"
	"strings"
)

// secrecy is what a name says of its value.
type secrecy int

const (
	public   secrecy = iota
	doubtful         // key, auth: only a generated value is a secret
	token            // token, api_key: the value is not a word
	password         // the value may be anything
)

// nameStems lead to the names that are worth judging.
var nameStems = []string{"key", "token", "secret", "pass", "pwd", "_pw", "credential", "auth", "sig"}

// foreignNames are the words for a secret that are not made of nameStems, or not in ASCII.
var foreignNames = []struct {
	word    string
	secrecy secrecy
}{
	{"密码", password}, {"密碼", password}, {"口令", password}, {"密钥", token}, {"秘钥", token}, {"金鑰", token}, {"令牌", token},
	{"パスワード", password}, {"トークン", token}, {"シークレット", token}, {"キー", token},
	{"비밀번호", password}, {"пароль", password},
	{"contraseña", password}, {"clave de api", token}, {"clave api", token}, {"clave secreta", token}, {"clave", token},
	{"kennwort", password}, {"schlüssel", token},
}

// secrecyOf judges an identifier by its last word: DB_PASSWORD names a secret, password_file and token_count do not.
// before is the lower-case text ahead of it, for names of two words such as "api key".
func secrecyOf(name, before string) secrecy {
	rest, last := cutLastWord(name)
	for rest != "" && isQualifier(last) {
		rest, last = cutLastWord(rest)
	}
	_, previous := cutLastWord(rest)
	switch {
	case hasSuffix(last, "password", "passwd", "passphrase", "passwort", "passcode"):
		return password
	case last == "pass" || last == "pw" || last == "pwd":
		return abbreviationSecrecy(name, cmp.Or(previous, strings.TrimSuffix(before, " ")), previous == "")
	case hasSuffix(last, "secret"):
		return password
	case hasSuffix(last, "token"):
		if hasSuffix(previous, "page", "next", "continuation", "cancellation", "eos", "bos", "pad", "unk", "unexpected") || hasSuffix(before, "unexpected ") {
			return public
		}
		return token
	case hasSuffix(last, "credential", "credentials"):
		return token
	case hasSuffix(last, "key"):
		kind := strings.TrimSuffix(last, "key")
		if kind == "" {
			kind = previous
		}
		return keySecrecy(kind, before, previous != "" && !has(name, isLower))
	case last == "auth" || last == "sig" || last == "signature":
		return doubtful
	}
	return public
}

// abbreviationSecrecy keeps PASS: TestName, first_pass=true and PWD=dir apart from DB_PASS.
func abbreviationSecrecy(name, previous string, alone bool) secrecy {
	switch {
	case name == "PASS", hasSuffix(previous, "first", "second", "last", "render", "should", "must", "tests", "all"):
		return public
	case alone:
		return token
	}
	return password
}

func keySecrecy(kind, before string, envName bool) secrecy {
	if kind == "" {
		kind = strings.TrimSuffix(before, " ")
	}
	switch {
	case hasSuffix(kind, "api", "secret", "access", "private", "auth", "signing", "encryption", "master", "license", "account", "subscription"):
		return token
	case hasSuffix(kind, "public", "pub", "primary", "foreign", "cache", "sort", "partition", "idempotency", "storage", "object"):
		return public
	case envName:
		return token
	}
	return doubtful
}

// isQualifier tells the words that may follow the telling one, as in API_KEY_PROD.
func isQualifier(word string) bool {
	switch word {
	case "", "prod", "production", "dev", "staging", "test", "live", "local", "old", "new", "value", "base", "b", "v", "hex", "confirmation":
		return true
	}
	return false
}

// cutLastWord splits snake, kebab and camel case. The word is in lower case, without a number after it.
func cutLastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(b byte) bool { return !isLetter(b) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(byteAt(name, start-1)) {
		start--
	}
	return name[:start], strings.ToLower(name[start:end])
}
