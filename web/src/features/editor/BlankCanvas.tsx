import { useQuery } from "@tanstack/react-query";
import { Code, FileSpreadsheet, Plus, Upload, Workflow } from "lucide-react";
import { showCode } from "@/core/preferences";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Empty } from "@/ui/Status";
import { FilePicker } from "../files/FilePicker";
import { filesQuery, useAddReader } from "../files/queries";
import styles from "./Editor.module.css";

export function BlankCanvas({ pipeline }: { pipeline: string }) {
  const { data: files = [] } = useQuery(filesQuery);
  const addReader = useAddReader(pipeline);
  const actions = (
    <>
      <FilePicker>
        <Button icon={Upload}>Choose files</Button>
      </FilePicker>
      {files.length > 0 && (
        <Menu trigger={<Button icon={Plus}>Read a file</Button>}>
          {files.map((file) => (
            <MenuItem key={file.name} icon={FileSpreadsheet} onAction={() => addReader.mutate(file)}>
              {file.name}
            </MenuItem>
          ))}
        </Menu>
      )}
      <Button icon={Code} onPress={showCode}>
        Write code
      </Button>
    </>
  );
  return (
    <div className={styles.blank}>
      <Empty icon={Workflow} tone="accent" title="Start with your data" actions={actions}>
        Drop your files here and tell the copilot what table you want, or read a file and write the steps
        yourself.
      </Empty>
    </div>
  );
}
