import "./styles/base.css";
import { preloadLang } from "./core/lang/client";

// The language module takes longest to arrive, so it does not wait for the page's own code. A deployed app has no use for it.
if (!location.hash.startsWith("#/app/")) preloadLang();
import("./render");
