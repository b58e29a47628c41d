package sandbox

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// These are where well-known programs keep credentials. docs/sandbox.md names them.
const (
	storesInHome = ".ssh .gnupg .aws .azure .oci .kube .docker .boto .s3cfg .npmrc .my.cnf .databrickscfg .kaggle " +
		".vault-token .password-store .terraform.d/credentials.tfrc.json .cargo/credentials .cargo/credentials.toml " +
		".gem/credentials .m2/settings.xml .huggingface/token .cache/huggingface/token .cache/huggingface/stored_tokens " +
		".local/share/keyrings .local/share/python_keyring .local/share/uv/credentials .claude/.credentials.json " +
		".claude.json .codex/auth.json .mozilla"
	storesInConfig = "gcloud gh glab-cli op rclone git/credentials pypoetry/auth.toml google-chrome chromium"
	storeVariables = "AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS " +
		"KUBECONFIG NETRC"
)

// CredentialStores lists the usual files and folders of the user's credentials, whether or not they exist.
func CredentialStores() []string {
	stores := []string{"/run/secrets", "/var/run/secrets"}
	add := func(folder, names string) {
		for name := range strings.FieldsSeq(names) {
			if store := filepath.Join(folder, name); filepath.IsAbs(store) && !slices.Contains(stores, store) {
				stores = append(stores, store)
			}
		}
	}
	homes := []string{os.Getenv("HOME")}
	if account, err := user.Current(); err == nil { // ssh goes by this, whatever HOME says.
		homes = append(homes, account.HomeDir)
	}
	for _, home := range homes {
		add(home, storesInHome)
		add(filepath.Join(home, ".config"), storesInConfig)
	}
	add(os.Getenv("XDG_CONFIG_HOME"), storesInConfig)
	for variable := range strings.FieldsSeq(storeVariables) {
		for _, store := range filepath.SplitList(os.Getenv(variable)) {
			if filepath.IsAbs(store) && store != os.DevNull {
				stores = append(stores, store)
			}
		}
	}
	return stores
}
