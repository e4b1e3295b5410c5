import { useMutation, useQuery } from "@tanstack/react-query";
import { Puzzle } from "lucide-react";
import { api, tab } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Template, TemplateStep } from "@/api/schema";
import { usePreferences } from "@/core/preferences";
import { href } from "@/core/route";
import { itemHref, type Kind, kinds } from "../items/kinds";
import { useGuide } from "./guide";

export const useTemplates = () =>
  useQuery({ queryKey: ["templates"], queryFn: () => unwrap(api.GET("/api/templates")) });

export function templateIcon({ kind }: Template) {
  return kind ? kinds[kind as Kind].icon : Puzzle;
}

export function placeOf({ item, page = "" }: TemplateStep): string {
  return item ? itemHref(item) : href(...page.split("/"));
}

/** Makes a template's drafts, and goes to its first step. */
export function useStartTemplate() {
  return useMutation({
    mutationFn: (template: string) =>
      unwrap(api.POST("/api/templates/{template}", { params: { path: { template } } })),
    onSuccess(started) {
      // The steps speak of buttons whose words need the copilot's room.
      usePreferences.setState({ chatOpen: false });
      useGuide.setState({ started, workspace: tab.workspace, step: 0 });
      if (started.steps[0]) location.hash = placeOf(started.steps[0]);
    },
  });
}
