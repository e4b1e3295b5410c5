import { useMutation } from "@tanstack/react-query";
import { Import } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { Button, Tip } from "@/ui/Button";
import { takeFiles } from "./imports";

export function ImportButton({ folder }: { folder?: string }) {
  const take = useMutation({ mutationFn: (files: File[]) => takeFiles(files, folder) });
  return (
    <Tip label="Choose a flow from Flowfile, with the data files that it reads">
      <FileTrigger allowsMultiple onSelect={(files) => files && take.mutate([...files])}>
        <Button variant="quiet" icon={Import} isDisabled={take.isPending}>
          Import
        </Button>
      </FileTrigger>
    </Tip>
  );
}
