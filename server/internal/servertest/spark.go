package servertest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"headrace/server/internal/tether"
)

// SparkCluster is a master, its workers and a Spark Connect server, whose token is Password.
type SparkCluster struct {
	*Server
	// Address is the Connect server's, with the token.
	Address string
	// Workers ends each worker and its executor, without warning.
	Workers []func()

	home   string
	master func()
}

// Stop ends the cluster and removes its data.
func (c *SparkCluster) Stop() {
	c.endDaemons()
	c.Server.Stop()
}

func (c *SparkCluster) endDaemons() {
	for _, end := range append(c.Workers, c.master) {
		if end != nil {
			end()
		}
	}
}

// Spark starts a cluster of one-core workers from the pyspark package of the Python that HEADRACE_PYSPARK names.
func Spark(workers int) (*SparkCluster, error) {
	home, err := exec.Command(os.Getenv("HEADRACE_PYSPARK"), "-c", "import importlib.util as u; print(u.find_spec('pyspark').submodule_search_locations[0])").Output()
	if err != nil {
		return nil, fmt.Errorf(`pyspark %w; "task pyspark" installs it, and HEADRACE_PYSPARK names its Python`, ErrNotInstalled)
	}
	c := &SparkCluster{home: strings.TrimSpace(string(home))}
	if _, err = start(func(s *Server) error { c.Server = s; return c.setUp(workers) }); err != nil {
		c.endDaemons()
		return nil, err
	}
	return c, nil
}

// setUp keeps every port on loopback. The master and the workers cannot do without a web UI.
func (c *SparkCluster) setUp(workers int) error {
	ports := FreePorts(2)
	master, port := "spark://"+address(ports[0]), ports[1]
	var err error
	if c.master, err = c.daemon("deploy.master.Master", "--port", strconv.Itoa(ports[0])); err != nil {
		return err
	}
	for i := range workers {
		end, err := c.daemon("deploy.worker.Worker", "--cores", "1", "--memory", "2g", "--work-dir", filepath.Join(c.dir, "worker"+strconv.Itoa(i)), master)
		if err != nil {
			return err
		}
		c.Workers = append(c.Workers, end)
	}
	args := []string{"deploy.SparkSubmit", "--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", master}
	for _, setting := range []string{
		"spark.connect.grpc.binding.address=127.0.0.1", "spark.connect.grpc.binding.port=" + strconv.Itoa(port), "spark.connect.authenticate.token=" + Password,
		"spark.driver.host=127.0.0.1", "spark.driver.bindAddress=127.0.0.1", "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1", "spark.ui.enabled=false",
		"spark.executor.memory=2g", "spark.sql.shuffle.partitions=" + strconv.Itoa(2*workers), "spark.sql.catalogImplementation=in-memory",
		"spark.local.dir=" + c.dir, "spark.log.level=ERROR",
	} {
		args = append(args, "--conf", setting)
	}
	c.Address = "sc://" + address(port) + "/;token=" + Password
	c.Resource = Resource{"spark", map[string]any{"host": "127.0.0.1", "port": port, "token": Password}}
	return c.serve(func(ctx context.Context) *exec.Cmd { return c.class(ctx, append(args, "spark-internal")...) }, func() error {
		conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", address(port))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (c *SparkCluster) class(ctx context.Context, args ...string) *exec.Cmd {
	args[0] = "org.apache.spark." + args[0]
	command := c.command(ctx, filepath.Join(c.home, "bin", "spark-class"), args...)
	command.Env = append(command.Env, "SPARK_HOME="+c.home, "JAVA_HOME="+os.Getenv("JAVA_HOME"), "SPARK_SCALA_VERSION=2.13", "LANG=C.UTF-8",
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=127.0.0.1", "SPARK_LOCAL_DIRS="+c.dir, "SPARK_DAEMON_MEMORY=2g",
		"SPARK_MASTER_OPTS=-Dspark.master.rest.enabled=false")
	return command
}

func (c *SparkCluster) daemon(class string, args ...string) (end func(), err error) {
	command := c.class(context.Background(), append([]string{class, "--host", "127.0.0.1", "--webui-port", "0"}, args...)...)
	cut, err := tether.Start(command, "")
	return sync.OnceFunc(func() {
		if err == nil {
			cut()
			_ = command.Wait() // it is killed
		}
	}), err
}
