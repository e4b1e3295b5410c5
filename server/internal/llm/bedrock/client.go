package bedrock

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"headrace/server/internal/llm"
)

// Role is the machine's own AWS credentials.
type Role aws.Credentials

// Valid reports whether the role may be used again without asking. Credentials that do not
// expire are cheap to read again, and may have been replaced.
func (r Role) Valid() bool { return r.CanExpire && time.Until(r.Expires) > time.Minute }

// AmbientRole goes through AWS's usual chain: variables, files, and the container's or the instance's role.
func AmbientRole(ctx context.Context, e llm.Endpoint) (Role, error) {
	ctx, cancel := context.WithTimeout(ctx, e.Silence)
	defer cancel()
	var found aws.Credentials
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(e.Region), config.WithLogger(logging.Nop{}))
	if err == nil {
		found, err = loaded.Credentials.Retrieve(ctx)
	}
	if err != nil { // its words may hold the output of a credential process
		return Role{}, llm.Errorf(llm.BadKey, "Bedrock needs an API key, a key pair or an AWS role on this machine, and none could be loaded.")
	}
	return Role(found), nil
}

// newClient signs with the key pair, unless there is an API key, which the endpoint adds.
func newClient(a *llm.Attempt) *bedrockruntime.Client {
	options := bedrockruntime.Options{
		Region: a.Region, BaseEndpoint: &a.BaseURL, HTTPClient: a, Retryer: aws.NopRetryer{},
		APIOptions: []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
			return stack.Serialize.Add(middleware.SerializeMiddlewareFunc("SortKeys", sortKeys), middleware.After)
		}},
	}
	scheme := "noAuth" // the SDK's own way to send an API key refuses a proxy on plain HTTP
	if a.Key == "" {
		scheme = "sigv4"
		options.Credentials = credentials.NewStaticCredentialsProvider(a.AccessKeyID, a.SecretAccessKey, a.SessionToken)
	}
	return bedrockruntime.New(options, func(o *bedrockruntime.Options) {
		o.AuthSchemePreference = []string{scheme} // or AWS_BEARER_TOKEN_BEDROCK would win
	})
}

// sortKeys makes a body the same each time, before it is signed. The SDK writes a document's
// keys in any order, which would defeat the prompt cache.
func sortKeys(ctx context.Context, in middleware.SerializeInput, next middleware.SerializeHandler) (out middleware.SerializeOutput, metadata middleware.Metadata, err error) {
	req := in.Request.(*smithyhttp.Request)
	sorted, err := reencode(req.GetStream())
	if err != nil {
		return out, metadata, err
	}
	req.ContentLength = int64(len(sorted))
	if in.Request, err = req.SetStream(bytes.NewReader(sorted)); err != nil {
		return out, metadata, err
	}
	return next.HandleSerialize(ctx, in)
}

func reencode(body io.Reader) ([]byte, error) {
	decoder := json.NewDecoder(body)
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
