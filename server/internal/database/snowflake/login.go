package snowflake

import (
	"database/sql/driver"
	"errors"
	"io"
	"net/url"
	"os"
	"strconv"
	"sync"

	"github.com/golang-jwt/jwt/v5"
	sf "github.com/snowflakedb/gosnowflake/v2"

	"headrace/server/internal/reach"
)

// quieten stops the driver from loading a native library and asking each cloud's metadata service where it
// runs, both for telemetry, and from logging. It has only variables for that.
var quieten = sync.OnceValue(func() error {
	sf.GetLogger().SetOutput(io.Discard)
	return errors.Join(os.Setenv("SF_DISABLE_MINICORE", "true"), os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"))
})

func (s Settings) connector() (driver.Connector, error) {
	transport, err := reach.Transport("")
	if err := errors.Join(err, quieten()); err != nil {
		return nil, err
	}
	config := sf.Config{
		Account: s.Account, User: s.User, Token: s.Token, Database: s.Database, Schema: s.Schema, Warehouse: s.Warehouse, Role: s.Role,
		Application: "headrace", Transporter: transport, MaxRetryCount: 1, CleanupTimeout: reach.Timeout,
		Params: map[string]*string{"client_telemetry_enabled": new("false")},
	}
	if s.Endpoint != "" {
		endpoint, err := url.Parse(s.Endpoint)
		if err != nil || endpoint.Host == "" {
			return nil, reach.Errorf(reach.BadSettings, "the resource's endpoint is not an address")
		}
		config.Protocol, config.Host = endpoint.Scheme, endpoint.Hostname()
		config.Port, _ = strconv.Atoi(endpoint.Port()) // zero is the default
	}
	switch {
	case s.Token != "" && s.User != "":
		config.Authenticator = sf.AuthTypePat
	case s.Token != "":
		config.Authenticator = sf.AuthTypeOAuth
	default:
		config.Authenticator = sf.AuthTypeJwt
		if config.PrivateKey, err = jwt.ParseRSAPrivateKeyFromPEM([]byte(s.PrivateKey)); err != nil || s.User == "" {
			return nil, reach.Errorf(reach.BadSettings, `the resource needs a "token", or a "username" and a "private_key" that is an unencrypted RSA key in PEM form`)
		}
	}
	return sf.NewConnector(sf.SnowflakeDriver{}, config), nil
}

func explainLogin(err error) error {
	switch refusal, ok := errors.AsType[*sf.SnowflakeError](err); {
	case !ok:
		return err
	case refusal.Number == sf.ErrObjectNotExistOrAuthorized:
		return &reach.Error{Reason: reach.UnknownDatabase, Err: err}
	case refusal.SQLState == sf.SQLStateConnectionRejected:
		return &reach.Error{Reason: reach.BadLogin, Err: err}
	default:
		return err
	}
}
