import { Page } from "../../components/layout";

export const Backups = () => <Page title="Backups">{null}</Page>;
