package servertest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Postgres starts PostgreSQL, with the login headrace and the database postgres.
func Postgres() (*Server, error) {
	initdb, err := find("initdb", "/usr/lib/postgresql/*/bin")
	if err != nil {
		return nil, err
	}
	return start(func(s *Server) error {
		port, bin := FreePorts(1)[0], filepath.Dir(initdb)
		s.Resource = Resource{"postgresql", map[string]any{
			"host": "127.0.0.1", "port": port, "user": "headrace", "password": Password, "dbname": "postgres", "sslmode": "disable",
		}}
		if err := s.write("password", Password); err != nil {
			return err
		}
		err := run(unprivileged(s.command(context.Background(), initdb, "-D", "data", "-U", "headrace", "--pwfile", "password",
			"-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")))
		if err := cmp.Or(err, s.writeCertificate("data")); err != nil {
			return err
		}
		return s.serve(func(ctx context.Context) *exec.Cmd {
			return unprivileged(s.command(ctx, filepath.Join(bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port),
				"-c", "unix_socket_directories=", "-c", "ssl=on", "-c", "fsync=off", "-c", "timezone=Asia/Kolkata")) // a zone that shows mistakes
		}, func() error {
			return run(s.command(context.Background(), filepath.Join(bin, "pg_isready"), "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-U", "headrace"))
		})
	})
}

// MariaDB starts MariaDB, with the login headrace and the database shop.
func MariaDB() (*Server, error) {
	mariadbd, err := find("mariadbd", "/usr/sbin")
	install, installErr := find("mariadb-install-db")
	if err := cmp.Or(err, installErr); err != nil {
		return nil, err
	}
	return start(func(s *Server) error {
		port := FreePorts(1)[0]
		s.Resource = Resource{"mysql", map[string]any{"host": "127.0.0.1", "port": port, "user": "headrace", "password": Password, "database": "shop"}}
		options := []string{
			"--no-defaults", "--datadir=" + filepath.Join(s.dir, "data"), "--skip-name-resolve", "--innodb-log-file-size=8M", "--innodb-flush-method=nosync",
		}
		err := s.write("setup.sql", "CREATE DATABASE shop CHARACTER SET utf8mb4;\n"+
			"GRANT ALL ON *.* TO headrace@'127.0.0.1' IDENTIFIED BY '"+Password+"';\n")
		if err := cmp.Or(err, s.writeCertificate("."), run(unprivileged(s.command(context.Background(), install, append(options, "--skip-test-db")...)))); err != nil {
			return err
		}
		return s.serve(func(ctx context.Context) *exec.Cmd {
			return unprivileged(s.command(ctx, mariadbd, append(options, "--bind-address=127.0.0.1", "--port="+strconv.Itoa(port), "--default-time-zone=+05:30",
				"--socket="+filepath.Join(s.dir, "socket"), "--init-file="+filepath.Join(s.dir, "setup.sql"),
				"--ssl-cert="+filepath.Join(s.dir, "server.crt"), "--ssl-key="+filepath.Join(s.dir, "server.key"))...))
		}, func() error {
			conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", address(port))
			if err != nil {
				return err
			}
			_, err = conn.Read(make([]byte, 1)) // it greets once it has run the file
			return errors.Join(err, conn.Close())
		})
	})
}

// S3 starts SeaweedFS, with the bucket lake. By default it would listen on the machine's own
// address, on further fixed ports, and in some versions report its use.
func S3() (*Server, error) {
	weed, err := find("weed")
	if err != nil {
		return nil, err
	}
	return start(func(s *Server) error {
		args := []string{
			"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=200ms",
			"-master.heartbeatInterval=100ms", "-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.minFreeSpace=0",
			"-s3", "-s3.config=s3.json", "-s3.iam=false", "-s3.port.iceberg=0",
			"-filer.localSocket=" + filepath.Join(s.dir, "filer.sock"), "-s3.localSocket=" + filepath.Join(s.dir, "s3.sock"),
		}
		ports := FreePorts(8)
		for i, part := range []string{"s3", "filer", "master", "volume"} {
			args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[4+i]))
			s.litter = append(s.litter, fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", part, ports[4+i]))
		}
		s.Resource = Resource{"s3", map[string]any{
			"bucket": "lake", "region": "us-east-1", "endPoint": address(ports[0]), "useSSL": false,
			"accessKey": "headrace", "secretKey": Password, "pathStyle": true,
		}}
		err := s.write("s3.json", `{"identities": [{"name": "headrace", "actions": ["Admin", "Read", "Write", "List"],
			"credentials": [{"accessKey": "headrace", "secretKey": "`+Password+`"}]}]}`)
		if err != nil {
			return err
		}
		return s.serve(func(ctx context.Context) *exec.Cmd { return s.command(ctx, weed, args...) }, func() error {
			// A file in the bucket's folder makes the bucket, and shows that a volume takes data.
			if err := call(http.MethodPut, "http://"+address(ports[1])+"/buckets/lake/.ready"); err != nil {
				return err
			}
			return call(http.MethodGet, "http://"+address(ports[0])+"/healthz")
		})
	})
}

func (s *Server) write(name, text string) error {
	path := filepath.Join(s.dir, name)
	return cmp.Or(os.WriteFile(path, []byte(text), 0o600), handOver(path))
}

func call(method, url string) error {
	request, err := http.NewRequestWithContext(context.Background(), method, url, strings.NewReader("ready"))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	if _ = response.Body.Close(); response.StatusCode >= http.StatusMultipleChoices {
		return errors.New(response.Status)
	}
	return nil
}
