package spark

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/apache/spark-connect-go/spark/client"
	"github.com/apache/spark-connect-go/spark/client/options"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"headrace/server/internal/reach"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

const (
	clientName   = "headrace"
	largestReply = 256 << 20
	// farewell bounds the wait for a cluster to stop a session's work.
	farewell = 1500 * time.Millisecond
)

// sessionSettings change no result. Without the last two, the driver's memory fills with what it has parsed.
var sessionSettings = []sparksql.Setting{
	{Name: "spark.connect.progress.reportInterval", Value: "500ms"},
	{Name: "spark.sql.parser.manageParserCaches", Value: "true"},
	{Name: "spark.sql.parser.parserDfaCacheFlushRatio", Value: "20"},
}

// Session is one job's use of a cluster. It runs one statement at a time.
type Session struct {
	// OnProgress, if set, is told the fraction of a statement's tasks that are done, which is negative if it is not known.
	OnProgress func(fraction float64)

	conn     *grpc.ClientConn
	id, user string
	headers  metadata.MD
	held     []string      // the tables that it has cached
	spares   []plan.Target // written, and not yet needed
}

// Open signs in, and gives a new session the settings that compiled queries need.
func Open(ctx context.Context, cluster Cluster) (*Session, error) {
	conn, err := dial(cluster)
	if err != nil {
		return nil, err
	}
	s := &Session{conn: conn, id: uuid.NewString(), user: cmp.Or(cluster.User, clientName), headers: metadata.New(cluster.Headers)}
	if cluster.Token != "" {
		s.headers.Set("authorization", "Bearer "+cluster.Token)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*reach.Timeout)
	defer cancel()
	var pairs []object
	for _, setting := range slices.Concat(sparksql.Settings, sessionSettings) {
		pairs = append(pairs, object{"key": setting.Name, "value": setting.Value})
	}
	if err := s.call(ctx, "Config", object{"operation": object{"set": object{"pairs": pairs}}}, nil); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return s, nil
}

// dial does not use the client library's builder, which has TLS only with a token and no private authority.
func dial(cluster Cluster) (*grpc.ClientConn, error) {
	transport, err := reach.Transport(cluster.Authority)
	if err != nil {
		return nil, err
	}
	security := insecure.NewCredentials()
	if cluster.TLS {
		security = credentials.NewTLS(&tls.Config{RootCAs: transport.TLSClientConfig.RootCAs})
	} else if cluster.Token != "" && !cluster.isLoopback() {
		return nil, reach.Errorf(reach.BadSettings, "a token is sent to another machine only over TLS")
	}
	return grpc.NewClient("passthrough:///"+cluster.Address(), grpc.WithTransportCredentials(security), grpc.WithNoProxy(),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return transport.DialContext(ctx, "tcp", address)
		}),
		// A cluster that falls silent ends the run. Servers refuse to be asked more often.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 5 * time.Minute, Timeout: time.Minute}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(largestReply)))
}

// Ping signs in, and makes sure that the cluster's Spark is recent enough.
func Ping(ctx context.Context, cluster Cluster) error {
	s, err := Open(ctx, cluster)
	if err != nil {
		return err
	}
	defer s.Close()
	version, err := client.NewSparkExecutor(s.conn, s.headers, s.id, options.SparkClientOptions{UserId: s.user, UserAgent: clientName}).SparkVersion(ctx)
	if err == nil && version < "4" {
		return reach.Errorf(reach.Refused, "the cluster has Spark %s, and Headrace needs Spark 4", version)
	}
	return err
}

// Close stops whatever the session is running, and lets the cluster forget it.
func (s *Session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	// A cluster that cannot be told drops the session when it has been idle for long enough.
	_ = s.call(ctx, "Interrupt", object{"interruptType": "INTERRUPT_TYPE_ALL"}, nil)
	for _, table := range s.held {
		_ = s.exec(ctx, "UNCACHE TABLE IF EXISTS "+table)
	}
	for _, spare := range s.spares {
		s.discard(ctx, spare)
	}
	_ = s.call(ctx, "ReleaseSession", object{}, nil)
	_ = s.conn.Close()
}

// object is a part of a message, in the JSON form of protocol buffers.
type object = map[string]any

// stream sends a request, and decodes each reply into a Reply for handle.
//
// The library keeps the protocol's types internal, so they are reached by name. Its own calls will not do for running
// a plan: one holds the whole result and drops progress, and the other sends a plan again after an error, even a write.
func stream[Reply any](ctx context.Context, s *Session, method string, fields object, handle func(Reply) error) error {
	fields["sessionId"], fields["userContext"], fields["clientType"] = s.id, object{"userId": s.user}, clientName
	request := newMessage(method + "Request")
	encoded, err := json.Marshal(fields)
	if err := errors.Join(err, protojson.Unmarshal(encoded, request)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(metadata.NewOutgoingContext(ctx, s.headers))
	defer cancel()
	replies, err := s.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, "/spark.connect.SparkConnectService/"+method)
	if err != nil {
		return explain(err)
	}
	_, _ = replies.SendMsg(request), replies.CloseSend() // the reason for a failure comes with the reply
	for {
		message := newMessage(method + "Response")
		if err := replies.RecvMsg(message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explain(err)
		}
		var reply Reply
		encoded, err := protojson.Marshal(message)
		if err := errors.Join(err, json.Unmarshal(encoded, &reply)); err != nil {
			return err
		}
		if err := handle(reply); err != nil {
			return err
		}
	}
}

// call is stream for a request with one reply, which may be of no interest.
func (s *Session) call(ctx context.Context, method string, fields object, reply any) error {
	return stream(ctx, s, method, fields, func(encoded json.RawMessage) error {
		if reply == nil {
			return nil
		}
		return json.Unmarshal(encoded, reply)
	})
}

func newMessage(name string) proto.Message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic(err)
	}
	return kind.New().Interface()
}
