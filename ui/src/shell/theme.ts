import { Monitor, Moon, Sun } from "lucide-react";
import { create } from "zustand";

export const themes = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

export const useTheme = create(() => localStorage.getItem("theme") ?? "system");

export function setTheme(theme: string) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
  useTheme.setState(theme, true);
}
