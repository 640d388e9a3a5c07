package redact

import "strings"

// These are the forms that a secret takes on a command line and in a file of settings, marked as in marked.
var markedForms = []string{
	// Given on standard input.
	"echo ‹swordfish› | docker login -u me --password-stdin", `echo -n "‹two words›"|helm registry login r.test`,
	"echo '‹swordfish›' | sudo -S apt update", "echo ‹swordfish› | sudo -k -S -p '' id", `printf '‹swordfish›\n' | sudo -kS id`,
	`printf '%s\n' '‹swordfish›' | gh auth login --with-token`, "echo ‹swordfish› \\\n  | gh secret set DEPLOY",
	"echo ‹swordfish› |\n  npx wrangler secret put API", "echo '‹app:swordfish›' | sudo chpasswd", "echo ‹swordfish› | passwd --stdin app",
	"echo ‹swordfish› | gpg --batch --passphrase-fd 0 -d a.gpg", "echo ‹swordfish› | restic --password-file /dev/stdin check",
	"echo ‹swordfish› | vercel env add DB production", `ssh web "echo ‹swordfish› | sudo -S reboot"`, "echo ‹swordfish› | ssh web 'sudo -S id'",
	`{"command":"cd a && echo \"‹swordfish›\" | sudo -S id"}`, "Run `echo ‹swordfish› | kinit me` first.", "yes ‹swordfish› | /usr/bin/smbpasswd -a me",
	"sudo -S id <<< '‹swordfish›'", "docker login -u me --password-stdin <<<‹swordfish›", "cd a && sudo -S id <<EOF\n‹swordfish›\nEOF",
	"echo ‹swordfish› | tr -d a | sudo --stdin id", "cat <<EOF | docker login --password-stdin\n‹swordfish›\nEOF",

	// Given to a flag, or after a name.
	"gh variable set DB_PASSWORD --body ‹swordfish›", "git config --global github.token ‹swordfish›", "ENV DB_PASSWORD ‹swordfish›",
	`dotnet user-secrets set "Mail:Key" "‹swordfish›"`,
	"gh secret set DEPLOY --body '‹two words›' -R a/b", "gh secret set DEPLOY -b‹swordfish›", `gh secret set -R a/b DEPLOY --body="‹swordfish›"`,
	"az keyvault secret set --name db --value ‹swordfish›", "kubectl create secret generic db --from-literal=url=‹swordfish› -n shop",
	"kubectl create secret generic db --from-literal=url='‹two words›'", "fly secrets set MAILER=‹swordfish›",
	"aws secretsmanager create-secret --name db --secret-string ‹swordfish›", "aws ssm put-parameter --name /a/b --value ‹swordfish›",
	"curl -b 'sid=‹abc; theme=dark›' https://x.test", "curl -s https://x.test \\\n  -H 'Accept: a; q=1' \\\n  --cookie \"sid=‹abcdef›\"", "curl -sSb sid=‹abcdef› x",
	"curl -u ‹abc123def456›: x", `setProperty("API_TOKEN", "‹abc=123-def/456›")`,
	"curl -fsSu me:‹swordfish› x", "curl.exe --user=me:'‹two words›' x", "http -a me:‹swordfish› x.test", "smbclient //h/s -U me%‹swordfish›",
	"keytool -list -keystore a.jks -storepass ‹changeit›", "keytool -importkeystore -srcstorepass '‹changeit›'", "jarsigner -keypass ‹changeit› a.jar",
	"openssl pkcs12 -export -passout ‹pass:swordfish›", "openssl enc -aes-256-cbc -k ‹swordfish› -in a", "redis-server --requirepass ‹swordfish›",
	"az login -u me -p ‹swordfish›", "oc login https://x.test -p ‹swordfish› -u me", "anytool -u me -p ‹Hunter22›", "unzip -P ‹swordfish› a.zip",
	"7z a -p‹swordfish› a.7z", "ldapsearch -x -D cn=me -w ‹swordfish›", "htpasswd -bc .htpasswd me ‹swordfish›", "ssh-keygen -N '‹two words›' -f id",
	"docker exec mysql sh -c 'mysqldump -p‹swordfish› shop'", `mysql -p‹sword\$fish›; ls`, "rabbitmqctl add_user app ‹hunter22›",
	`ConvertTo-SecureString "‹swordfish›" -AsPlainText`,

	// Part of a login.
	"sqlplus scott/‹tiger›@orcl", "sqlplus -s 'sys/‹ti@ger›@//db:1521/x as sysdba'", "sqlplus scott/‹tiger› @run.sql", `sqlplus scott/"‹ti ger›"@orcl`,
	"expdp userid=scott/‹tiger›@orcl dumpfile=a", "jdbc:oracle:thin:scott/‹tiger›@db:1521:x", "CONNECT scott/‹tiger›@orcl", "DB=scott/‹tiger›@db.test:1521/x",
	`sql.Open("mysql", "app:‹swordfish›@tcp(127.0.0.1:3306)/shop")`, "DSN=app:‹p@ss/w:rd›@tcp(db)/shop", "app:‹swordfish›@unix(/tmp/my.sock)/shop",
	"mysql://app:‹swordfish›@tcp(db:3306)/shop", "app:‹swordfish›@/shop", "curl -x me:‹swordfish›@proxy.test:8080 x", "use admin:‹Hunter22›@db.test",
	"rman target sys/‹tiger›@orcl", "exp scott/‹tiger›@orcl", `get(url, auth=("me", "‹swordfish›"))`,
	"machine x.test login me password ‹swordfish›", "CREATE USER a IDENTIFIED BY ‹swordfish›;", "identified with caching_sha2_password by '‹swordfish›'",

	// Known only by its exact shape.
	"use ‹pat" + "Ab3dEf6hIj9lMn." + strings.Repeat("0a1b2c3d", 8) + "› for the base",
	"‹v1.0-" + strings.Repeat("0a1b2c3d", 3) + "-" + strings.Repeat("4e", 73) + "›",
	"_gitlab_session=‹" + strings.Repeat("0a1b2c3d", 4) + "›; theme=dark",
	"BUNDLE_ENTERPRISE__CONTRIBSYS__COM=‹cafebabe:deadbeef›", "bundle config gems.contribsys.com ‹cafebabe:deadbeef›",

	// In an element.
	"<server><username>me</username><password>‹Sword(fish›</password></server>", "<password>\n  ‹two words›\n</password>", "<db.password>‹swordfish›</db.password>",
	`<wsse:Password Type="text">‹swordfish›</wsse:Password>`, "<Password><![CDATA[‹a<b›]]></Password>", "<apiKey>‹abcdefgh›</apiKey>",
	"<password>‹hunter22›", "SSHPASS=‹swordfish› sshpass -e ssh web", `<entry key="db.password">‹swordfish›</entry>`, "<key>Password</key>\n<string>‹swordfish›</string>",

	// In a pair of a name and a value.
	"- name: DB_PASSWORD\r\n  value: \"‹two words›\"\r\n- name: MODE\r\n  value: fast", "- name: \"API_TOKEN\"\n  value: ‹abcdefgh›", "- value: ‹swordfish›\n  name: DB_PASSWORD",
	"+  - name: DB_PASSWORD\n+    value: ‹swordfish›", "12\t- name: DB_PASSWORD\n13\t  value: ‹swordfish›", `- name: DB_PASSWORD\n  value: ‹swordfish›\n`,
	"- {name: DB_PASSWORD, value: ‹swordfish›}", `[{"name": "MODE", "value": "fast"}, {"name": "DB_PASSWORD", "value": "‹swordfish›"}]`,
	`{"Name": "/shop/db/password", "Type": "SecureString", "Value": "‹swordfish›"}`, "name  = \"db_password\"\nvalue = \"‹swordfish›\"",
	`<add key="Db:Password" value="‹swordfish›"/>`, "<name>jdo.ConnectionPassword</name>\n<value>‹swordfish›</value>",
	"DB_PASSWORD:\n  value: ‹swordfish›", "variable \"db_password\" {\n  default = \"‹swordfish›\"\n}",
	"ParameterKey=DBPassword,ParameterValue=‹swordfish›", "- name: DB_PASSWORD\n  value: >-\n    ‹swordfish›", "password: |\n  ‹swordfish›",
	"data:\n  url: ‹c3dvcmQ=›\nkind: Secret\nmetadata:\n  name: db\n---\nkind: ConfigMap\ndata:\n  mode: fast",
}

var ordinaryForms = []string{
	`echo "$PASSWORD" | docker login --password-stdin`, "cat token.txt | gh auth login --with-token", "echo y | vercel login", "echo hello | sudo tee /etc/motd",
	"echo hello | grep -c secret", "echo done || gh auth login", "echo ready; gh auth login", "echo hello | sudo -s", `printf '%s' "$T" | gh secret set A`,
	"gh pr create --title \"Add login\" --body \"$(cat <<'EOF'\nSummary\nEOF\n)\"", "cat > login <<EOF\nhello\nEOF",
	"A=\"$(vault login)\" python3 - <<EOF\nimport os\nEOF", "pass `--password` twice",
	`curl -H "X-Token: $TOKEN" "$HOST/api/v1/runs"`,
	`gh pr create --title "Fix the secret store" --body "Details"`, `gh secret set A --body "$A"`, "gh secret set A < a.txt", "curl -b cookies.txt x", "git checkout -b a=b",
	"the variable DB_PASSWORD holds it all", "git config user.name Kim",
	"keytool -storepass:env PASS", "openssl rsa -passin env:PASS -key a", "ffmpeg -pass 1 -bypass filter", "cargo test login -p shop", "psql -U me -p 5432",
	"docker run -u 1000 -p 127.0.0.1:80:80/tcp web", "git add -u -p cart2.go", "unzip a.zip; grep -P 'a+' b", "sshpass -e ssh -p 2222 host", "ssh-keygen -N '' -f id",
	"sqlplus / as sysdba", "sqlplus /nolog @db/run.sql", "sqlplus scott/$PW@orcl", "uses: actions/checkout@main", "connect acme/tool@v2", "npm i @acme/ui@latest",
	"mailto:John2024@example.com", "npm:left-pad@1.3.0", "web:latest@sha256:1234", `"%s:%s@tcp(%s)/%s"`, "git@github.com:acme/shop", "each row is identified by name",
	"login <user> <password> again", "<password>${env.PW}</password>", "<password/><user>me</user>", `<label name="password">Password</label>`,
	`<Input name="password" value={password} />`, "{ name: 'password', value: typed }", "- name: MODE\n  value: fast\n- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-secret\n      key: password\n- name: PORT\n  value: eighty",
	"patchEverythingUp.deadbeef", "tag v1.0-0a1b2c3d-dirty", "_gitlab_session=$SESSION", "source 'https://gems.contribsys.com/'",
	"- name: PASSWORD_FILE\n  value: pw", "kind: SecretStore\ndata:\n  mode: fast",
}
